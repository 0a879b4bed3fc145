<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="4" failures="2" errors="0" time="4.620474">
	<testsuite tests="4" failures="2" time="0.016000" name="shop" timestamp="2026-12-25T08:34:27Z">
		<properties>
			<property name="go.version" value="go1.19.8 linux/amd64"></property>
		</properties>
		<testcase classname="shop" name="TestCheckout/totals_the_cart" time="0.000000">
			<failure message="Failed" type="">=== RUN   TestCheckout/totals_the_cart&#xA;    cart_test.go:6: got 4, want 5&#xA;    --- FAIL: TestCheckout/totals_the_cart (0.00s)&#xA;</failure>
		</testcase>
		<testcase classname="shop" name="TestCheckout" time="0.000000">
			<failure message="Failed" type="">=== RUN   TestCheckout&#xA;--- FAIL: TestCheckout (0.00s)&#xA;</failure>
		</testcase>
		<testcase classname="shop" name="TestCheckout/refunds_an_order" time="0.000000">
			<skipped message="=== RUN   TestCheckout/refunds_an_order&#xA;    cart_test.go:8: later&#xA;    --- SKIP: TestCheckout/refunds_an_order (0.00s)&#xA;"></skipped>
		</testcase>
		<testcase classname="shop" name="TestCheckout/keeps_the_cart_after_a_declined_card" time="0.000000"></testcase>
	</testsuite>
</testsuites>