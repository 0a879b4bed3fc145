<?xml version="1.0" encoding="utf-8"?>
<testsuites>
	<testcase name="adds up" time="0.000894" classname="test"/>
	<testcase name="keeps" time="0.000115" classname="test">
		<skipped type="todo" message="true"/>
	</testcase>
	<testcase name="known" time="0.000228" classname="test" failure="x">
		<skipped type="todo" message="true"/>
		<failure type="testCodeFailure" message="x">
[Error [ERR_TEST_FAILURE]: x] {
  code: 'ERR_TEST_FAILURE',
  failureType: 'testCodeFailure',
  cause: Error: x
}
		</failure>
	</testcase>
	<testcase name="soon" time="0.000106" classname="test">
		<skipped type="todo" message="true"/>
	</testcase>
	<testsuite name="later" time="0.000375" disabled="0" errors="0" tests="1" failures="0" skipped="0">
		<testcase name="inner" time="0.000114" classname="test"/>
	</testsuite>
	<!-- tests 5 -->
	<!-- suites 1 -->
	<!-- pass 2 -->
	<!-- fail 0 -->
	<!-- cancelled 0 -->
	<!-- skipped 0 -->
	<!-- todo 3 -->
	<!-- duration_ms 113.19394 -->
</testsuites>
