"""What counts as a currency, for reading amounts and for printing them."""

import re

# Regular expressions without capturing groups, in the syntax that `re` and pyarrow share.
# A sign, such as € or US$, is printed right before the digits.
CURRENCY_SIGN = r"(?:[A-Z]{0,2}[$¢-¥฿₠-₿])"
_CODES = "USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|NZD|BRL|MXN|ZAR|IDR|SEK|NOK|DKK|PLN|CZK|HUF"
CURRENCY = rf"(?:{CURRENCY_SIGN}|{_CODES}|(?:kr|Rs|Rp)\.?|zł|Kč)"


def is_currency(unit: str) -> bool:
    return bool(re.fullmatch(CURRENCY, unit))
