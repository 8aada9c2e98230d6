"""The two kinds that read embeddings, on the real encoder, each with its near misses."""

import random

import pytest

from assistant import Utterance
from assistant.encoders import ENGLISH, MULTILINGUAL, load_encoder
from tests.assistant.alerts.constructed import (
    alerts_of_talk,
    among_backchannels,
    brief,
    new_meeting,
    only_alerts,
)

GARDEN = """\
The garden needs new soil before we plant anything.
Tomatoes would grow best along the sunny south wall.
We could water the beds from the rain barrels.
Last year the slugs ate all of our lettuce.
Compost from the kitchen could feed the vegetable beds.
I would put the herbs near the garden gate.
Seeds have to be sown indoors by early March.
The apple tree throws shade on the potato patch.
Raised beds would make the weeding much easier.
A small greenhouse would protect seedlings from frost.
Marigolds keep some pests away from the vegetables.
Someone has to mow the lawn during the holidays.
Beans climb well if we give the plants tall poles.
Mulch keeps the ground moist in a dry summer.
The roses by the fence need pruning in winter.
Bees will come if we sow more wild flowers.
Carrots do badly in that heavy clay ground.
We should rotate the crops from one season to the next.
Birds get the strawberries unless we net them.
A drip hose would save hours of watering.
The pumpkins took over half the plot last autumn.
Our spades and rakes are rusting in the shed.
Garlic and onions can go in the ground in October.
We could sell the spare harvest at the market.
The hedge has grown too tall for the flower border.
Peas and spinach like the cooler spring weather.
Fertiliser is cheaper at the nursery out of town.
Fallen leaves would rot down nicely in the corner heap.
Blight ruined most of the tomato crop in August.
Tulip bulbs would brighten up the path in spring.""".splitlines()

SERVERS = """\
The database server crashed twice on Monday night.
Our backups of the database take six hours to restore.
The login service times out under heavy traffic.
We should move the servers to another data centre.
Monitoring never paged the engineer who was on call.
The software release introduced a memory leak.
A load balancer would spread requests between machines.
Slow queries are locking the customer table.
The security certificate on the web server expires soon.
Disk space on the logging machine is nearly gone.
We need automated tests before each software deployment.
The network firewall blocks requests to the new service.
A second database server could take over after a crash.
Caching would take some traffic off the web servers.
Old log files should be deleted from the disks every night.
Each deployment restarts the login service for a minute.
An index on that table would speed up the queries.
Nobody has tested restoring last week's database backup.""".splitlines()

STUCK = [
    f"{opening} {point}."
    for opening in ("Like I said,", "But again,", "I still think", "My point is that", "Honestly,")
    for point in (
        "the price is too high for our customers",
        "customers will not pay that much for it",
        "we cannot make a profit if we charge less",
        "a lower price would wipe out our margin",
        "nobody is going to buy it at that price",
        "it costs us too much to sell it any cheaper",
    )
]
random.Random(0).shuffle(STUCK)

RUSSIAN = """\
Завтра нам нужно обсудить новый бюджет отдела.
Поезд в Казань отправляется ровно в семь утра.
Моя бабушка всегда печёт пироги по субботам.
Сервер снова упал после вчерашнего обновления базы.
Зимой на этом озере можно ловить окуня.
Клиенты часто жалуются на слишком долгую доставку.
Дети построили во дворе огромную снежную крепость.
Договор аренды заканчивается уже в следующем месяце.
Врач посоветовал ему больше гулять перед сном.
Наша команда выиграла последний матч этого сезона.
Библиотека закрыта на ремонт до конца лета.
Цены на бензин опять выросли за неделю.
Она давно мечтает научиться играть на скрипке.
Рекламу лучше запустить сразу после майских праздников.
Крыша старого склада протекает при каждом дожде.
Студенты сдают экзамен по химии в четверг.
Новый мост соединит два берега через год.
Кто-нибудь помнит пароль от общей почты?
Этот фильм показался мне скучным и затянутым.
Яблоки в нашем саду созрели очень рано.
Бухгалтерия просит прислать все чеки до пятницы.
Самолёт задержали из-за сильного тумана над городом.
Нам не хватает двух опытных инженеров.
Соседская собака лает всю ночь без остановки.
Музей открыл выставку редких старинных карт.
Принтер на третьем этаже опять зажевал бумагу.
Летом мы поедем отдыхать к Чёрному морю.
Поставщик обещал скидку при большом заказе.
Утром я забыл ключи в своей машине.
Совещание перенесли на вторую половину дня.""".splitlines()


def test_a_new_subject_is_a_topic_shift_which_settles():
    raised, cleared = alerts_of_talk(GARDEN * 2 + SERVERS * 3, kinds=["topic_shift"])
    assert (raised.kind, raised.speaker, cleared.id) == ("topic_shift", None, raised.id)
    assert (raised.evidence["chapter"], raised.evidence["first_line"]) == (2, 60)


def test_a_chair_who_has_announced_the_new_subject_is_told_only_at_high_sensitivity():
    opening, next_item = "Welcome to the meeting, everyone.", "Let's move on to the next item."
    texts = [opening, *(GARDEN * 2)[1:], next_item, *SERVERS * 3]
    assert alerts_of_talk(texts, kinds=["topic_shift"]) == []
    assert alerts_of_talk(texts, kinds=["topic_shift"], sensitivity="high") != []


def test_new_points_on_one_subject_neither_shift_nor_circle():
    assert alerts_of_talk(among_backchannels(GARDEN)) == []


def test_one_aside_is_no_topic_shift():
    assert alerts_of_talk(among_backchannels(GARDEN[:24] + SERVERS[:1] + GARDEN[25:])) == []


def test_a_window_of_agreement_is_no_topic_shift():
    assert alerts_of_talk(among_backchannels(GARDEN) + ["Yeah.", "Okay."] * 20) == []


def test_restating_the_same_points_is_circling_until_new_ones_come():
    alerts = alerts_of_talk(among_backchannels(STUCK + GARDEN), kinds=["circling"])
    assert brief(alerts) == [(4, "raised", "circling"), (5, "cleared", "circling")]
    assert alerts[0].evidence["repeated_points"] >= 15


def test_one_sentence_over_and_over_is_circling():
    alerts = alerts_of_talk([STUCK[0]] * 120)
    assert brief(alerts) == [(4, "raised", "circling")]


def test_a_run_of_yeah_is_not_circling():
    assert (
        alerts_of_talk(["Yeah.", "Yeah, yeah, yeah, yeah, yeah.", "Yeah, that's right."] * 80) == []
    )


def test_one_recap_is_not_circling():
    texts = among_backchannels(GARDEN[:24] + GARDEN[0:24:4] + GARDEN[24:])
    assert alerts_of_talk(texts, kinds=["circling"]) == []


@pytest.mark.parametrize("encoder", [ENGLISH, MULTILINGUAL])
def test_another_language_is_circling_only_if_it_repeats_even_where_it_cannot_be_read(encoder):
    def found(points, **settings):
        talk = among_backchannels(points)
        return brief(alerts_of_talk(talk, load_encoder(encoder), kinds=["circling"], **settings))

    assert found(RUSSIAN, sensitivity="high") == []
    assert found(RUSSIAN[:6] * 5) == [(4, "raised", "circling")]


def test_a_long_turn_does_not_repeat_itself_for_having_one_vector():
    meeting = new_meeting(kinds=["circling"])
    events = meeting.handle(Utterance("Ana", " ".join((GARDEN + SERVERS + STUCK) * 2)))
    assert sum(event.type == "window" for event in events) >= 6
    assert only_alerts(events) == []
