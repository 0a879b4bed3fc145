<?xml version="1.0" encoding="utf-8"?><testsuites><testsuite name="pytest" errors="0" failures="1" skipped="1" tests="3" time="0.050" timestamp="2026-12-25T08:34:27.542418" hostname="localhost"><testcase classname="test_cart.TestCheckout" name="test_keeps_the_cart_after_a_declined_card" time="0.001" /><testcase classname="test_cart.TestCheckout" name="test_totals_the_cart" time="0.001"><failure message="assert (2 + 2) == 5">self = &lt;test_cart.TestCheckout object at 0x7f75ff5da890&gt;

    def test_totals_the_cart(self):
&gt;       assert 2 + 2 == 5
E       assert (2 + 2) == 5

test_cart.py:6: AssertionError</failure></testcase><testcase classname="test_cart.TestCheckout" name="test_refunds_an_order" time="0.000"><skipped type="pytest.skip" message="later">/shop/test_cart.py:7: later</skipped></testcase></testsuite></testsuites>