---
# AAP makes every answer an extra variable, which would override the inventory even if the answer is blank.
# So the survey asks for survey_limit and so on, and only what was answered becomes day2net_limit.
- name: Take the survey's answers
  hosts: "{{ lookup('day2net.cluster.play_hosts', 'day2net_clusters') }}"
  connection: local
  gather_facts: false
  tasks:
    - name: Copy each answer that is not blank
      ansible.builtin.set_fact:
        "day2net_{{ item }}": "{{ answer }}" # noqa: var-naming[no-jinja]
      loop: [batch, limit, skip, accept, probe]
      vars:
        answer: "{{ lookup('ansible.builtin.vars', 'survey_' ~ item, default='') }}"
      when: answer is not none and answer | string | trim != ''
