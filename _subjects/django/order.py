"""An order's rules and its total. Django has no validation of JSON."""

from typing import Any


def is_text(value: object) -> bool:
    """Report whether a value is a string that is not empty."""
    return isinstance(value, str) and value != ""


def is_valid_line(line: dict[str, Any]) -> bool:
    """Report whether a line keeps its rules."""
    quantity, price = line.get("quantity"), line.get("price")
    return (
        is_text(line.get("sku"))
        and isinstance(quantity, int)
        and 1 <= quantity <= 100
        and isinstance(price, int)
        and price >= 1
    )


def receipt_for(order: dict[str, Any], shop: str, currency: str) -> dict[str, Any]:
    """Total an order, or raise ValueError for one that breaks a rule."""
    customer, lines = order.get("customer"), order.get("lines")
    if not (is_text(customer) and lines and all(map(is_valid_line, lines))):
        raise ValueError("the order breaks a rule")
    return {
        "shop": shop,
        "currency": currency,
        "customer": customer,
        "lines": len(lines),
        "total": sum(line["quantity"] * line["price"] for line in lines),
    }
