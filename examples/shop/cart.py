"""A shopping cart. Prices are in cents."""

FREE_SHIPPING_FROM = 5000


class Cart:
    def __init__(self) -> None:
        self.items: list[tuple[int, int]] = []

    def add(self, price: int, quantity: int = 1) -> None:
        self.items.append((price, quantity))

    def total(self) -> int:
        """Return the price of all items, with shipping."""
        goods = sum(price * quantity for price, quantity in self.items)
        return goods + shipping_cost(goods)


def shipping_cost(goods: int) -> int:
    """Return the delivery charge. Large orders ship free."""
    return 0 if goods >= FREE_SHIPPING_FROM else 495
