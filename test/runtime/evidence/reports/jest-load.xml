<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="jest tests" tests="1" failures="0" errors="1" time="0.277">
  <testsuite name="broken.test.js" errors="1" failures="0" skipped="0" time="0" tests="0">
    <testcase classname="Test suite failed to run" name="broken.test.js" time="0">
      <error>  ● Test suite failed to run

    Cannot find module &apos;./nowhere&apos; from &apos;broken.test.js&apos;

    &gt; 1 | require(&apos;./nowhere&apos;); test(&apos;pays&apos;, () =&gt; {});
        | ^
      2 |

</error>
    </testcase>
    <testcase classname="Test suite failed to run" name="broken.test.js" time="0">
      <failure>{&quot;code&quot;:&quot;MODULE_NOT_FOUND&quot;,&quot;hint&quot;:&quot;&quot;,&quot;requireStack&quot;:[&quot;/shop/broken.test.js&quot;],&quot;siblingWithSimilarExtensionFound&quot;:false,&quot;moduleName&quot;:&quot;./nowhere&quot;,&quot;_originalMessage&quot;:&quot;Cannot find module &apos;./nowhere&apos; from &apos;broken.test.js&apos;&quot;}</failure>
    </testcase>
  </testsuite>
  <testsuite name="undefined" errors="0" failures="0" skipped="0" time="0.042" tests="1">
    <testcase classname=" sound" name=" sound" time="0.001">
    </testcase>
  </testsuite>
</testsuites>
