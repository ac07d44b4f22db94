<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="zerocanary gateway" tests="3" failures="1" errors="0" skipped="0" time="0.000">
  <testsuite name="zerocanary gateway" tests="3" failures="1" errors="0" skipped="0" time="0.000">
    <testcase name="run" classname="gateway" time="0.000"></testcase>
    <testcase name="baseline/openai-chat/default/stream" classname="gateway.baseline" time="0.000"></testcase>
    <testcase name="fragmentation/openai-chat/default/size-1-phase-0" classname="gateway.fragmentation" time="0.000">
      <failure message="the card number 4296 4937 8100 7341 reached the client as its placeholder" type="unrestored">unrestored: the card number 4296 4937 8100 7341 reached the client as its placeholder&#xA;    case:   fragmentation/openai-chat/default/size-1-phase-0&#xA;    where:  the reply&#39;s text&#xA;    want:   4296 4937 8100 7341&#xA;    got:    &lt;CARD_1&gt;&#xA;    sent:   POST /v1/chat/completions {&#34;messages&#34;:[{&#34;content&#34;:&#34;(ref rovefadidugu) Café order — please note my card number is \u003cCARD_1\u003e. Once more, my card number is \u003cCARD_1\u003e. Thank you.&#34;,&#34;role&#34;:&#34;user&#34;}],&#34;model&#34;:&#34;gpt-4o-mini&#34;,&#34;stream&#34;:true}&#xA;    replay: zerocanary gateway run --target http://127.0.0.1:4000 --seed 1 --only fragmentation/openai-chat/default/size-1-phase-0&#xA;</failure>
    </testcase>
  </testsuite>
</testsuites>
