// Package google says which resources of Terraform's Google providers have native types, and under which ids.
// It decides from the state and the catalog alone, and makes no call.
//
// The general rule is that an instance's id, link or name fits the URL pattern of one type of its API, and that the
// Terraform type is named after that type. The exceptions are in types.yaml. What is in doubt stays hosted.
package google

import (
	"context"
	"fmt"
	"regexp"
	"strings"

	"github.com/purlin-iac/purlin/internal/adopt/terraform"
	"github.com/purlin-iac/purlin/internal/google/lifecycle"
	"github.com/purlin-iac/purlin/internal/google/resname"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// Mapper is the terraform.Mapper for the providers google and google-beta.
type Mapper struct{}

// Map implements terraform.Mapper.
func (Mapper) Map(_ context.Context, instances []*terraform.Instance) (map[*terraform.Instance]terraform.Mapping, error) {
	mappings := map[*terraform.Instance]terraform.Mapping{}
	var ours []*terraform.Instance
	for _, instance := range instances {
		if source := instance.Provider.Source(); source != "hashicorp/google" && source != "hashicorp/google-beta" {
			continue
		}
		mapping, err := mapInstance(instance)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", instance.Address(), err)
		}
		ours, mappings[instance] = append(ours, instance), mapping
	}
	byID := objectsByID(ours, mappings)
	shareWithParents(ours, mappings, byID)
	for _, instance := range ours {
		if objects := mappings[instance].Objects; len(objects) > 0 {
			describeBootDisk(&objects[0], instance, byID)
		}
	}
	return mappings, nil
}

func mapInstance(instance *terraform.Instance) (terraform.Mapping, error) {
	rule := ruleFor(instance.Type)
	if rule.Hosted != "" && rule.applies(instance.Attributes) {
		return terraform.Mapping{Note: rule.Hosted}, nil
	}
	if grant := grantType.FindStringSubmatch(instance.Type); grant != nil {
		return mapGrant(instance, grant[1], grant[2])
	}
	if instance.Type == "google_bigquery_dataset_access" && instance.Text("role") != "" {
		return mapGrant(asDatasetMember(instance), "google_bigquery_dataset", "member")
	}
	found, err := findResource(instance, rule)
	if found == nil {
		return terraform.Mapping{}, err
	}
	mapping := terraform.Mapping{Objects: []terraform.Native{nativeOf(instance, rule, found)}, Note: noteOn(instance.Attributes)}
	if also := rule.Also; also != nil && instance.Text(also.If) != "" {
		segments, _ := fill(also.ID, instance.Attributes)
		native := terraform.Native{Token: schema.Google + ":" + also.Type, ID: resname.Join(segments), Suffix: also.Suffix}
		mapping.Objects = append(mapping.Objects, native)
	}
	return mapping, nil
}

func findResource(instance *terraform.Instance, rule rule) (*match, error) {
	fits := func(t nativeType) bool {
		if t.resource.Lifecycle.IsIAM() || t.resource.Lifecycle == schema.ReadOnly || t.resource.Lifecycle == schema.Generated {
			return false
		}
		if _, name, given := strings.Cut(rule.Type, ":"); given {
			return t.resource.Name == name
		}
		return t.lendsNameTo(instance.Type)
	}
	names := rule.names(instance.Attributes)
	for _, attribute := range []string{"id", "self_link", "name"} {
		names = append(names, spellings(instance.Text(attribute), instance.Attributes)...)
	}
	return find(moduleOf(instance.Type, rule), names, fits)
}

func nativeOf(instance *terraform.Instance, rule rule, found *match) terraform.Native {
	attributes := instance.Attributes
	native := terraform.Native{
		Token: found.api.Token(found.resource.Name), ID: resname.Join(found.segments) + rule.query(attributes),
		Inputs: unreadable(found.api, found.resource.Args, attributes),
		Omit:   append(paths(rule.Omit), ownLabels(found.nativeType, attributes)...),
	}
	for path, attribute := range rule.Inputs {
		if given := attributes[attribute]; !given.IsZero() {
			native.Inputs = native.Inputs.With(pathOf(path), given.Reveal().SecretLike(native.Inputs.At(pathOf(path))))
		}
	}
	for output, attribute := range rule.Issued {
		if given := attributes[attribute]; !given.IsZero() {
			native.Issued = native.Issued.With(value.Keys(output), given.Secret())
		}
	}
	if found.resource.Lifecycle == schema.Version {
		choosePayload(&native, attributes)
	}
	native.Protect, native.Retain = deletionOf(attributes)
	return native
}

// grantType takes apart a name such as google_pubsub_topic_iam_member.
var grantType = regexp.MustCompile(`^(google_.+)_iam_(member|binding|policy)$`)

var grantForms = map[string]schema.Lifecycle{"member": schema.IAMMember, "binding": schema.IAMBinding, "policy": schema.IAMPolicy}

// mapGrant gives the type of the same form, so that the grant has no more and no less authority than before.
func mapGrant(instance *terraform.Instance, targetType, form string) (terraform.Mapping, error) {
	if form == "binding" && len(instance.Attributes["members"].Items()) == 0 {
		return terraform.Mapping{Note: "a native binding must have members"}, nil
	}
	// The id is the target's, followed by the role, the member and the condition as far as the form has them.
	target, role := instance.Text("id"), instance.Text("role")
	if role != "" {
		target, _, _ = strings.Cut(target, "/"+role)
	}
	rule := ruleFor(instance.Type)
	attributes := instance.Attributes.With(value.Keys("id"), value.String(target))
	names := append(rule.names(attributes), spellings(target, attributes)...)
	found, err := find(moduleOf(targetType, rule), names, func(t nativeType) bool { return t.resource.Lifecycle == grantForms[form] })
	if found == nil {
		return terraform.Mapping{Note: "no native type manages this much of that policy"}, err
	}
	words := []string{resname.Join(found.segments), role, instance.Text("member"), block(attributes["condition"])["title"].Text()}
	id := strings.Join(strings.Fields(strings.Join(words, " ")), " ")
	return terraform.Mapping{Objects: []terraform.Native{{Token: found.api.Token(found.resource.Name), ID: id}}}, nil
}

// asDatasetMember spells an entry of a dataset's access list as the IAM member that it amounts to.
func asDatasetMember(access *terraform.Instance) *terraform.Instance {
	entry := value.Object{}
	for field, attribute := range map[string]string{
		"role": "role", "userByEmail": "user_by_email", "groupByEmail": "group_by_email",
		"domain": "domain", "specialGroup": "special_group", "iamMember": "iam_member",
	} {
		if access.Text(attribute) != "" {
			entry[field] = access.Attributes[attribute]
		}
	}
	role, member := lifecycle.AccessGrant(entry.Value())
	attributes := access.Attributes.Clone()
	attributes["role"], attributes["member"] = value.String(role), value.String(member)
	return &terraform.Instance{Type: "google_bigquery_dataset_iam_member", Attributes: attributes}
}
