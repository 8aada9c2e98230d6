"""The kinds of alert, one a file."""

from assistant.alerts.kinds.base import Kind
from assistant.alerts.kinds.circling import Circling
from assistant.alerts.kinds.dominating import Dominating
from assistant.alerts.kinds.going_quiet import GoingQuiet
from assistant.alerts.kinds.long_turn import LongTurn
from assistant.alerts.kinds.side_exchange import SideExchange
from assistant.alerts.kinds.topic_shift import TopicShift
from assistant.alerts.kinds.unheard import Unheard

# Reviewed in this order, causes before their effects, so that an effect can give way to its cause.
KINDS: dict[str, type[Kind]] = {
    kind.name: kind
    for kind in (Dominating, LongTurn, SideExchange, Unheard, GoingQuiet, TopicShift, Circling)
}
