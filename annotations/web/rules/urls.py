from django.urls import include, path

from annotations.web.rules import examples, policies, rule_editor, versions

in_a_corpus = [
    path("policies/", policies.policies, name="policies"),
    path("policies/new/", policies.new_policy, name="new_policy"),
    path("objections/<int:objection_id>/example/", examples.example, name="example"),
    path("rules/new/", rule_editor.new_rule, name="new_rule"),
    path("rules/", versions.rules, name="rules"),
    path("rules/compare/", versions.compare_rules, name="compare_rules"),
    path("rules/<int:version>/", versions.rule, name="rule"),
    path("rules/<int:version>/rule.json", versions.rule_file, name="rule_file"),
]
urlpatterns = [
    path("corpora/<slug:corpus>/", include(in_a_corpus)),
]
