<?xml version="1.0" encoding="utf-8"?><testsuites name="pytest tests"><testsuite name="pytest" errors="2" failures="0" skipped="1" tests="6" time="0.046"><testcase classname="" name="test_broken" time="0.000"><error message="collection failure">ImportError while importing test module '/shop/test_broken.py'.
Hint: make sure your test modules/packages have valid Python names.
Traceback:
    return _bootstrap._gcd_import(name[level:], package, level)
           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
test_broken.py:1: in &lt;module&gt;
    import nowhere
E   ModuleNotFoundError: No module named 'nowhere'</error></testcase><testcase classname="test_ok" name="test_adds_up" time="0.000" /><testcase classname="test_ok" name="test_known" time="0.002"><skipped type="pytest.xfail" message="" /></testcase><testcase classname="test_ok" name="test_surprise" time="0.000" /><testcase classname="test_ok" name="test_torn" time="0.000"><error message="failed on teardown with &quot;Exception: teardown&quot;">E   Exception: teardown</error></testcase></testsuite></testsuites>
