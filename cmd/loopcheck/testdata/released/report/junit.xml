<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="loopcheck" tests="8" failures="1" errors="0" skipped="0">
  <testsuite name="goja" tests="8" failures="1" errors="0" skipped="0" time="0.225">
    <testcase classname="goja" name="sync">
      <system-out>60 programs</system-out>
    </testcase>
    <testcase classname="goja" name="promises">
      <system-out>60 programs</system-out>
    </testcase>
    <testcase classname="goja" name="combinators">
      <system-out>24 programs</system-out>
    </testcase>
    <testcase classname="goja" name="thenables">
      <system-out>26 programs</system-out>
    </testcase>
    <testcase classname="goja" name="async">
      <system-out>28 programs</system-out>
    </testcase>
    <testcase classname="goja" name="microtasks">
      <failure message="job-order/microtask">job-order/microtask on goja v0.0.0-20261118204651-8dfece3d1e1d&#xA;  With a queueMicrotask() callback, what follows runs 1 tick late: &#34;b&#34; came before &#34;a&#34;, whose microtask is queued first.&#xA;  Rule: Microtasks run in the order that they were queued, and each operation queues a fixed number.&#xA;        https://tc39.es/ecma262/#sec-hostenqueuepromisejob&#xA;&#xA;    queueMicrotask(() =&gt; console.log(&#39;a&#39;));&#xA;    Promise.resolve().then(() =&gt; console.log(&#39;b&#39;));&#xA;&#xA;    expected   observed&#xA;    --------   --------&#xA;    a          b          &lt;-&#xA;    b          a&#xA;&#xA;  Repeat: loopcheck check --engine goja --prelude late.js --features core --no-corpus --seed 1 --start 6 --programs 1&#xA;</failure>
    </testcase>
    <testcase classname="goja" name="timeouts">
      <system-out>38 programs</system-out>
    </testcase>
    <testcase classname="goja" name="intervals">
      <system-out>8 programs</system-out>
    </testcase>
  </testsuite>
</testsuites>
