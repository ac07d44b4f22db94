target:
  base_url: http://127.0.0.1:4000
  routes:
    - {protocol: openai-chat, model: small}
    - protocol: anthropic-messages
  headers: {X-Tenant: acme-tenant}
  Duty: restore
seed: 7
timeouts: {request: 2 m, linger: 0s}
generators:
  email: {domain: example.org}
  person_name: {pattern: 'EMP-\d{7}', checksum: luhn, label: staff number}
templates:
  - default
  - name: refund
    messages: &asked
      - role: system
        content: You handle refunds.
      - Refund {{ iban.raw }} to {{ person_name.raw }}.
    reply:
      content: Refunding {{ iban.masked }}.
      tool_calls:
        - name: refund
          arguments: {account: "{{ iban.masked }}", cents: 1200}
    then:
      - messages: [{role: tool, content: {approved_by: "{{ email_2.raw }}"}}]
        reply: "{{ email_2.masked }} approved it."
  - {name: again, messages: *asked, reply: Done.}
faults:
  - {name: nothing, before: "true", expect: success, settle_ms: 0}
report:
  formats: json
