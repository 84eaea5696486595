import pytest

from stilltrue.claims.near_miss import Miss, NameIndex, near_miss

MISSES = {
    Miss.CASE: "format_currency formatCurrency, getUserID getUserId, load_time_sheet load_timesheet",
    Miss.ORDER: "currencyFormat formatCurrency, timesheet_load load_timesheet",
    Miss.TYPO: "acrue_holiday accrue_holiday, recieveOrder receiveOrder, formatCurency formatCurrency, "
    "syncCalender syncCalendar, normaliseName normalizeName, Borower Borrower",
    Miss.ABBREVIATION: "fmtCurrency formatCurrency, calc_total calculate_total, sendMsg sendMessage, "
    "UserRepo UserRepository",
    Miss.EXPANSION: "sendMessage sendMsg",
    Miss.SYNONYM: "formatMoney formatCurrency, computePostage calculatePostage, fetchUsers getUsers, Cart Basket, "
    "moneyFormat formatCurrency, list_clients list_customers",
}
RELATED = """
parseCurrency formatCurrency, formatDate formatCurrency, decodeTicket encodeTicket, encodedTicket encodeTicket
load_timesheets load_timesheet, _load_timesheet load_timesheet, SeatMapProps SeatMap, csvToJson jsonToCsv
getData getDate, getContact getContract, Client Customer, currencyFormatter formatCurrency
parseV2 parseV1, calculatePost calculatePostage, listProduce listProduct
setUser getUser, unlockDoor lockDoor, getDocs getDoc, sendSms sendEmail, formatCurrency formatCurrency
"""


@pytest.mark.parametrize(
    ("miss", "pair"), [(miss, pair) for miss, pairs in MISSES.items() for pair in pairs.split(",")]
)
def test_near_misses(miss, pair):
    name, canonical = pair.split()
    assert near_miss(name, canonical) is miss
    assert NameIndex([canonical, "other"]).missed_by(name) == (canonical, miss)


@pytest.mark.parametrize("pair", RELATED.strip().replace("\n", ",").split(","))
def test_related_names(pair):
    assert near_miss(*pair.split()) is None
