<testsuites id="" name="" tests="3" failures="0" skipped="1" errors="0" time="0.736366">
<testsuite name="ok.spec.js" tests="3" failures="0" skipped="1" time="0.003" errors="0">
<testcase name="adds up" classname="ok.spec.js" time="0.002">
</testcase>
<testcase name="later" classname="ok.spec.js">
<properties>
<property name="fixme" value="">
</property>
</properties>
<skipped>
</skipped>
</testcase>
<testcase name="known" classname="ok.spec.js" time="0.001">
<properties>
<property name="fail" value="">
</property>
</properties>
<system-out>
<![CDATA[
[[ATTACHMENT|../test-results/ok-known/error-context.md]]
]]>
</system-out>
</testcase>
</testsuite>
</testsuites>
