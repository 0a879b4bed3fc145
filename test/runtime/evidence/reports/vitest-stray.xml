<?xml version="1.0" encoding="UTF-8" ?>
<testsuites name="vitest tests" tests="1" failures="0" errors="0" time="0.025734879">
    <testsuite name="stray.test.js" tests="1" failures="0" errors="0" skipped="0" time="0.025734879">
        <testcase classname="stray.test.js" name="strays" time="0.023632168">
        </testcase>
    </testsuite>
</testsuites>
