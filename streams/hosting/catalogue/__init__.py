"""Listing and searching meetings, and their totals. All of it is derived from the journal."""

from streams.hosting.catalogue.catalogue import Catalogue
from streams.hosting.catalogue.listing import Found, Listing, PersonTotals, Series, Totals

__all__ = ["Catalogue", "Found", "Listing", "PersonTotals", "Series", "Totals"]
