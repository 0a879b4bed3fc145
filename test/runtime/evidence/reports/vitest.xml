<?xml version="1.0" encoding="UTF-8" ?>
<testsuites name="vitest tests" tests="3" failures="1" errors="0" time="0.02047807">
    <testsuite name="cart.test.mjs" timestamp="2026-12-25T08:34:27.104Z" hostname="localhost" tests="3" failures="1" errors="0" skipped="1" time="0.02047807">
        <testcase classname="cart.test.mjs" name="checkout &gt; keeps the cart after a declined card" time="0.007982111">
        </testcase>
        <testcase classname="cart.test.mjs" name="checkout &gt; totals the cart" time="0.010541422">
            <failure message="expected 4 to be 5 // Object.is equality" type="AssertionError">
AssertionError: expected 4 to be 5 // Object.is equality

- Expected
+ Received

- 5
+ 4

 ❯ cart.test.mjs:5:19
            </failure>
        </testcase>
        <testcase classname="cart.test.mjs" name="checkout &gt; refunds an order" time="0">
            <skipped/>
        </testcase>
    </testsuite>
</testsuites>
