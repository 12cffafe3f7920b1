from cart import Cart, shipping_cost


def test_small_orders_pay_for_shipping() -> None:
    cart = Cart()
    cart.add(1000, quantity=2)
    assert cart.total() == 2495


def test_large_orders_ship_free() -> None:
    assert shipping_cost(5000) == 0
