<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="jest tests" tests="2" failures="0" errors="0" time="0.296">
  <testsuite name="cart" errors="0" failures="0" skipped="1" time="0.158" tests="2">
    <testcase classname="cart adds up" name="cart adds up" time="0.013">
    </testcase>
    <testcase classname="cart keeps the cart" name="cart keeps the cart" time="0">
    </testcase>
    <testcase classname="cart later" name="cart later" time="0">
      <skipped/>
    </testcase>
  </testsuite>
</testsuites>