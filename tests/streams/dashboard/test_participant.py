"""A participant's private page."""

import re

from assistant.messages import End, Rename, Utterance
from scripts.stage import demo, takeover
from tests.streams.browser import ONE_LOOP, assert_accessible, expect
from tests.streams.dashboard.steps import (
    Links,
    act_on,
    button,
    confirm,
    host_page,
    link_for,
    percent,
    state_of,
)
from tests.streams.servers import eventually

pytestmark = ONE_LOOP


async def own_page(server, tabs, meeting, name, **options):
    return await tabs.open((await link_for(server, meeting, name))["url"], width=390, **options)


async def test_a_participant_gets_their_own_figures_and_nothing_of_anyone_else(server, tabs, m):
    messages = takeover()
    await server.publish(m, messages[:8])
    page = await own_page(server, tabs, m, "Hana")
    await expect(page.locator("#whose")).to_contain_text("Private view for Hana.")

    await server.publish(m, [*messages[8:], Rename("Hana", "Hana K")])
    await expect(page.locator("#whose")).to_contain_text("Private view for Hana K.")
    state = await state_of(server, m)
    [me] = [person for person in state["people"] if person["name"] == "Hana K"]
    await expect(page.locator(".mine h2")).to_have_text(f"You have made {me['acts']} remarks")
    gauge = f"{percent(me['share'])}of {state['acts']} remarks"
    await expect(page.locator(".gauge")).to_have_text(gauge)
    await expect(page.locator(".even")).to_have_text("An equal share is 20%")
    await expect(page.locator(".outlook")).to_contain_text("of the next 20 remarks")
    await expect(page.locator(".reasons li").first).to_contain_text(re.compile("^You have "))
    await assert_accessible(page)

    await server.publish(m, [End()])
    await expect(page.locator(".review")).to_contain_text(f"{percent(me['word_share'])} of the")
    for other in ("Daniel", "Priya", "Maya", "Tomás"):
        assert other not in "".join(tabs.frames)


async def test_a_link_is_made_for_someone_who_has_not_spoken_and_counts_each_remark(
    server, tabs, m
):
    host = await host_page(server, tabs, m, [Utterance("Ana", "Shall we begin?")])
    await button(host, "Private link for someone else").click()
    await host.get_by_label("Whose?").fill("Bo")
    await button(host, "Make the link").click()
    await expect(host.get_by_role("img", name="QR code")).to_be_visible()
    await expect(host.get_by_role("dialog")).to_contain_text(re.compile(r"works until .* 20\d\d"))
    await assert_accessible(host)
    link = await host.get_by_label("Send it to them alone").input_value()
    assert len(link) < 64

    page = await tabs.open(link, width=390)
    await expect(page.locator("#status")).to_have_text("Live")
    await expect(page.locator("#whose")).to_contain_text("Private view for Bo.")
    await expect(page.locator(".mine h2")).to_have_text("You have not spoken yet")
    await server.publish(m, [Utterance("Bo", "Yes, let us.")])
    await expect(page.locator(".gauge")).to_have_text("50%of 2 remarks")

    tabs.expect_errors("401", "404")
    await server.call("DELETE", f"/v1/meetings/{m}")
    await expect(page.locator("#status")).to_have_text("Deleted")
    await page.reload()
    await expect(page.locator("#status")).to_have_text("Deleted")


async def test_the_host_withdraws_all_of_one_persons_links(server, tabs, m):
    tabs.expect_errors("401", "Authentication failed")
    host = await host_page(server, tabs, m, [Utterance("Ana", "Hello."), Utterance("Bo", "Hi.")])
    page, kept = await own_page(server, tabs, m, "Ana"), await link_for(server, m, "Bo")
    await expect(page.locator("#status")).to_have_text("Live")
    await act_on(host, "Ana", "Private link")
    await confirm(host, "Withdraw")
    await expect(page.locator("#status")).to_have_text("No access")
    links = (await server.ask("GET", f"/v1/meetings/{m}/links"))["links"]
    assert [link["id"] for link in links] == [kept["id"]]


async def test_an_alert_that_arrives_out_of_sight_is_pointed_out(server, tabs, m):
    await server.publish(m, demo()[:70])
    page = await own_page(server, tabs, m, "Daniel", height=320)
    await expect(page.locator(".own-alerts")).to_have_text("No alerts for you just now.")
    await page.evaluate("scrollTo(0, 10000)")
    await server.publish(m, takeover()[70:])
    await expect(page.locator("#announcer")).to_contain_text("You have done")
    await page.locator("#to-alert").click()
    await expect(page.locator(".own-alerts")).to_contain_text("You have done")
    await expect(page.locator(".own-alerts")).to_be_in_viewport()
    await expect(page.locator("#to-alert")).to_be_hidden()


async def test_a_phone_that_slept_catches_up_and_a_healthy_link_is_kept(server, tabs, m):
    await server.publish(m, [Utterance("Ana", "Shall we begin?")])
    links = Links()
    page = await tabs.open("about:blank", width=390)
    await page.clock.install()
    await page.route_web_socket("**/state", links.relay)
    await page.goto((await link_for(server, m, "Ana"))["url"])
    await expect(page.locator(".gauge")).to_have_text("100%of 1 remark")

    links.cut()
    await server.publish(m, [Utterance("Bo", "Yes.")])
    await page.clock.fast_forward("10:00")
    await expect(page.locator(".gauge")).to_have_text("50%of 2 remarks")

    made = links.made
    for _ in range(4):  # a long run of unknown speakers, of which this page is told nothing
        frames = len(links.received[-1])
        await server.publish(m, [Utterance(None, "Who was that?")] * 20)
        await eventually(lambda frames=frames: len(links.received[-1]) > frames)
        await page.clock.fast_forward(5500)
    await expect(page.locator("#status")).to_have_text("Live")
    assert links.made == made


async def test_without_a_private_link_the_page_asks_the_server_for_nothing(server, tabs, m):
    page = await tabs.open(f"{server.http}/meetings/{m}/me")
    await expect(page.locator("#notice")).to_contain_text("Open your private link")
    assert not [url for url in tabs.requests if "/v1/" in url]
