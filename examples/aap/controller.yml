---
# Configuration as code, for the role infra.aap_configuration.dispatch. It expects these to exist:
#   the project `day2net`, a repository with the playbooks beside this file;
#   the inventory `day2net`, with the host localhost, whose variables describe the networks;
#   the inventory `day2net bare`, with localhost and no variables;
#   the credential `day2net`, of type OpenShift or Kubernetes API Bearer Token;
#   the credential `day2net heal`, of the same type, for a user with the roles of rbac/day2net-heal.yml;
#   the execution environment `day2net`.
controller_templates:
  - name: day2net apply
    playbook: playbooks/apply.yml
    inventory: day2net
    <<: &common
      organization: Default
      project: day2net
      credentials: [day2net]
      execution_environment: day2net
      diff_mode: true
      ask_variables_on_launch: true
  - name: day2net plan
    playbook: playbooks/apply.yml
    job_type: check
    inventory: day2net
    <<: *common
  - name: day2net apply approved
    playbook: playbooks/apply_approved.yml
    inventory: day2net
    <<: *common
  - name: day2net history
    playbook: playbooks/history.yml
    inventory: day2net bare
    <<: *common
  - name: day2net rollback
    playbook: playbooks/rollback.yml
    inventory: day2net
    <<: *common
  - name: day2net heal
    playbook: playbooks/heal.yml
    # With no variables it goes by the last green revision, and not by an edit that nobody has approved.
    inventory: day2net bare
    organization: Default
    project: day2net
    credentials: [day2net heal]
    execution_environment: day2net
  - name: day2net verify
    playbook: playbooks/verify.yml
    inventory: day2net
    <<: *common
  - name: day2net remove
    playbook: playbooks/remove.yml
    # remove takes every network that it is given, so it must not see the others.
    inventory: day2net bare
    <<: *common
    survey_enabled: true
    survey_spec:
      name: What to remove
      description: Names are enough.
      spec:
        - variable: day2net_vrf_lite
          question_name: Tenants, as YAML
          question_description: "For example: [{name: amber}]"
          type: textarea
          required: true

controller_workflows:
  - name: day2net change
    organization: Default
    survey_enabled: true
    survey_spec:
      name: This change
      description: A blank answer means the default.
      spec:
        - {variable: day2net_batch, question_name: Nodes at once, type: text, default: "1, 25%", required: false}
        - {variable: day2net_limit, question_name: Only these nodes, type: text, default: "", required: false}
        - {variable: day2net_skip, question_name: Not these nodes, type: text, default: "", required: false}
        - {variable: day2net_accept, question_name: Finding codes to accept, type: text, default: "", required: false}
        - variable: day2net_probe
          question_name: Probe on the wire
          type: multiplechoice
          choices: ["false", "true"]
          default: "false"
          required: false
    simplified_workflow_nodes:
      - {identifier: plan, unified_job_template: day2net plan, success_nodes: [approve]}
      - identifier: approve
        approval_node: {name: Approve the plan, timeout: 86400}
        success_nodes: [apply]
      - {identifier: apply, unified_job_template: day2net apply approved}

controller_schedules:
  - name: day2net heal
    description: Gives new and replaced nodes their uplinks. It writes nothing when nothing is wrong.
    unified_job_template: day2net heal
    rrule: DTSTART:20260101T000000Z RRULE:FREQ=MINUTELY;INTERVAL=15
