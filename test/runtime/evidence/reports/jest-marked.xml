<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="jest tests" tests="4" failures="0" errors="0" time="0.416">
  <testsuite name="undefined" errors="0" failures="0" skipped="0" time="0.13" tests="1">
    <testcase classname=" known" name=" known" time="0.001">
      <properties>
        <property name="pawl-failing" value=""/>
      </properties>
    </testcase>
  </testsuite>
  <testsuite name="cart" errors="0" failures="0" skipped="1" time="0.078" tests="2">
    <testcase classname="cart adds up" name="cart adds up" time="0.01">
      <properties>
      </properties>
    </testcase>
    <testcase classname="cart keeps the cart" name="cart keeps the cart" time="0">
      <properties>
        <property name="pawl-todo" value=""/>
      </properties>
    </testcase>
    <testcase classname="cart later" name="cart later" time="0">
      <skipped/>
      <properties>
      </properties>
    </testcase>
  </testsuite>
  <testsuite name="undefined" errors="0" failures="0" skipped="0" time="0.063" tests="1">
    <testcase classname=" sound" name=" sound" time="0.002">
      <properties>
      </properties>
    </testcase>
  </testsuite>
</testsuites>