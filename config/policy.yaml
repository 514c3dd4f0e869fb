# The top level is the profile named "default". docs/configuration.md describes every setting.

language: auto # of messages and fixes: the draft's, or always en or ru

weights: { accuracy: 30, completeness: 20, actionability: 15, policy: 15, tone: 10, privacy: 10 }
thresholds: { review_below: 70, edit_below: 85 }

# When a "send" may go out with no person. Any other "send" is shown to the operator.
auto_send:
  enabled: true
  tiers: [low]
  scored_by: [primary] # may also list fallback and builtin

flags:
  do_not_promise_refund_without_check: true
  must_include_next_step_for_payment_issues: true

# For example: { long_steps: off, wrong_language: high }. To quiet contacts and still block a card number, write
# { pii_leak: { below_critical: medium } }.
severities: {}

allow:
  contacts: [] # the company's phones and addresses; "@example.com" allows a whole domain
  links: [] # links that need no source, such as https://help.example.com/
  values: [] # exact values that only look secret, such as a test card

forbidden_phrases: []
# - calm down
# - pattern: 'only \d+ left'
#   severity: medium
#   fix: Do not hurry the customer.

goodwill_limit: 0 # a credit up to this amount needs no record

# Your own questions for the model. Yes is the good answer.
# rubric:
#   - id: no_medical_advice
#     question: Does the draft avoid advice on medicines and doses?
#     severity: high

# What to load when a request lacks it.
# context:
#   knowledge_base: knowledge # a folder of Markdown, HTML, text, PDF and DOCX files, or exported macros
#   endpoints:
#     - name: orders
#       url: https://crm.example.com/api/tickets/{ticket_id}/order
#       headers_from_env: { Authorization: CRM_AUTHORIZATION }
#       fields: { order_status: order.status }

# Limits for the model that DRAFTGATE_MODEL names. See docs/models.md.
# models:
#   primary: { requests_per_minute: 500 }
#   daily_cap_usd: 25

# Who hears of which decisions. See docs/delivery.md.
# delivery:
#   public_url: https://draftgate.example.com
#   destinations:
#     - { name: leads, kind: slack, url_env: SLACK_LEADS_URL, decisions: [block, escalate] }

# For a team that reviews in its helpdesk.
# review: { enabled: false }

# retention_days: { texts: 14, labelled: 90, audit: 90 }

# How long a closed check stays in Redis once it is in PostgreSQL.
# history: { keep_in_redis_minutes: 60 }

profiles:
  # For a team that supports n8n itself.
  n8n:
    weights: { accuracy: 35, completeness: 15, actionability: 20, policy: 10, tone: 5, privacy: 15 }
    thresholds: { review_below: 75, edit_below: 88 }
    allow:
      links: [https://docs.n8n.io/, https://community.n8n.io/]
    topic_words:
      technical:
        [
          node,
          execution,
          trigger,
          expression,
          queue mode,
          reverse proxy,
          agent,
          RAG,
          vector store,
          embedding,
          узел,
          нода,
          запуск,
          выражение,
          агент,
        ]
      security: [credential, OAuth, encryption key, client secret, учётные данные, ключ шифрования]
    rubric:
      - id: webhook_url_kind
        question: If the ticket is about a webhook that does not fire, does the draft tell the test URL from the production URL, or otherwise rule that out?
        criterion: accuracy
        severity: low
        fix: Say which URL to use, and that the workflow must be active.
      - id: keeps_encryption_key
        question: If the draft has the customer recreate a container, move an instance or remove a volume, does it tell them to keep their data volume and encryption key?
        severity: high
        fix: Without the encryption key, saved credentials cannot be read. Tell the customer to keep it.
      - id: safe_workflow_export
        question: If the draft asks for a workflow export, logs or a screenshot, does it tell the customer to remove keys and personal data first?
        criterion: privacy
        fix: Ask them to remove keys, headers and pinned data before sending.
      - id: oauth_redirect
        question: If the ticket is about an OAuth error, does the draft deal with the redirect URL, the scopes or the app's publishing state before it suggests anything unrelated?
        criterion: accuracy
        fix: Start from the redirect URL that n8n shows in the credential.
      - id: agent_limits
        question: If the draft is about an AI agent or RAG, does it avoid promising that the model will always answer correctly or call the right tool?
        criterion: tone
        fix: Say how to check the agent's steps and the retrieved documents.
