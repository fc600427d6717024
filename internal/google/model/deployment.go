package model

import (
	"cmp"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/purlin-iac/purlin/internal/google/quirks"
	"github.com/purlin-iac/purlin/internal/lazy"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

var (
	// typeInTemplate finds `type: storage.v1.bucket` in Jinja, and `'type': 'storage.v1.bucket'` in Python.
	typeInTemplate = lazy.Regexp(`\btype['"]?\]?\s*[:=]\s*['"]?([^\s'",]+)`)
	// shapingLine finds the lines of a template that can decide which resources there are.
	shapingLine = lazy.Regexp(`\b(name|type)['"]?\]?\s*[:=]|\{%|\{#|\b(for|if|elif|else|while|return|append|extend|resources)\b`)
)

// deployed is one resource in the configuration of a Deployment Manager deployment.
type deployed struct {
	name, typeName string
	properties     value.Value
}

// isSame reports whether an update keeps the object that d stands for. A new name among its properties means another object.
func (d deployed) isSame(other deployed) bool {
	return d.name == other.name && d.typeName == other.typeName && d.objectName() == other.objectName()
}

func (d deployed) objectName() string { return cmp.Or(d.properties.Get("name").Text(), d.name) }

func (d deployed) isTemplate() bool {
	return strings.HasSuffix(d.typeName, ".jinja") || strings.HasSuffix(d.typeName, ".py")
}

// deployedIn lists the resources of a configuration. One that is unknown or cannot be read lists none.
func deployedIn(content value.Value) []deployed {
	data, _ := yaml.YAMLToJSON([]byte(content.Text()))
	config, _ := value.ParseJSON(data)
	var resources []deployed
	for _, item := range config.Get("resources").Items() {
		resources = append(resources, deployed{item.Get("name").Text(), item.Get("type").Text(), item.Get("properties")})
	}
	return resources
}

// droppedFromDeployment names the stored data that an update of a deployment destroys, if any.
// The service deletes each resource that the new configuration lacks, unless told to abandon it.
func (k *Kind) droppedFromDeployment(old provider.Object, inputs value.Object) string {
	field := k.Rules.Conventions.DeploymentTarget
	before, after := old.Inputs[field], inputs[field]
	if k.Shape.fieldAt(value.Keys(field, "config", "content")).Type.Kind != schema.String {
		return ""
	}
	holding, err := k.library.Holding(k.API.Token(k.Name), "")
	abandons := func(inputs value.Object) bool {
		return slices.ContainsFunc(holding.Except, func(c quirks.Condition) bool { return c.MetBy(inputs) })
	}
	if err == nil && (!holding.Data || abandons(inputs)) {
		return ""
	}
	// A drop that was only previewed, or whose update failed, is still to come. Under ABANDON it was not consented to.
	if abandons(old.Inputs) && (k.Routes.Staged(old.Inputs) || updateFailed(old)) {
		return "the data of any resource that its unfinished update drops, which was to be abandoned"
	}
	if value.Equal(before, after) {
		return ""
	}
	if before.IsNull() && !old.Private[privateSinceImport].IsNull() {
		return "the data of any resource that the new configuration drops, since the old one is not on record"
	}
	lost := deploymentChange{before: before, after: after, library: k.library}.lost()
	switch {
	case len(lost) == 0:
		return ""
	case before.HasSecret() || after.HasSecret():
		return "the data of the resources that its configuration may drop"
	case len(deployedIn(after.Get("config", "content"))) == 0 && !after.Get("config", "content").IsNull():
		return "the data of " + strings.Join(lost, ", ") + ", since the new configuration is unknown, cannot be read or lists nothing"
	}
	return "the data of what its configuration drops: " + strings.Join(lost, ", ")
}

// deploymentChange compares two targets of a deployment: each is a configuration and its templates.
type deploymentChange struct {
	before, after value.Value
	library       *quirks.Library
}

// lost names the resources that may hold data, and that the change drops or may drop.
func (c deploymentChange) lost() (names []string) {
	kept := map[string]deployed{}
	for _, resource := range deployedIn(c.after.Get("config", "content")) {
		kept[resource.name] = resource
	}
	for _, was := range deployedIn(c.before.Get("config", "content")) {
		now := kept[was.name]
		switch {
		case was.isTemplate() && c.templatesMayHoldData() && (!was.isSame(now) || c.mayExpandToLess(was, now)):
			names = append(names, "a part or all of "+was.name)
		case !was.isTemplate() && !was.isSame(now) && c.mayHoldData(was.typeName):
			names = append(names, was.name)
		}
	}
	return names
}

// templatesMayHoldData reports whether the old templates name a type that may hold data, or none that can be made out.
func (c deploymentChange) templatesMayHoldData() bool {
	found := false
	for _, file := range c.before.Get("imports").Items() {
		if strings.HasSuffix(file.Get("name").Text(), ".schema") {
			continue
		}
		for _, match := range typeInTemplate().FindAllStringSubmatch(file.Get("content").Text(), -1) {
			if (deployed{typeName: match[1]}).isTemplate() {
				continue
			}
			if c.mayHoldData(match[1]) {
				return true
			}
			found = true
		}
	}
	return !found
}

// mayExpandToLess reports whether a template that stays may make other resources than before. Only the service
// can expand it, so this goes by whether the lines that shape it have changed, or the properties that they use.
func (c deploymentChange) mayExpandToLess(was, now deployed) bool {
	before, after := shapingLines(c.before), shapingLines(c.after)
	if before != after {
		return true
	}
	// Python may read a property far from the line that uses it.
	isPython := strings.HasSuffix(was.typeName, ".py")
	return slices.ContainsFunc(value.Diff(was.properties, now.properties), func(change value.Change) bool {
		return isPython || len(change.Path) == 0 || strings.Contains(before, change.Path.Top())
	})
}

func shapingLines(target value.Value) string {
	var lines strings.Builder
	for _, file := range target.Get("imports").Items() {
		isPython := strings.HasSuffix(file.Get("name").Text(), ".py")
		for line := range strings.Lines(file.Get("content").Text()) {
			if shapingLine().MatchString(line) || isPython && strings.Contains(line, "=") {
				lines.WriteString(strings.TrimSpace(line) + "\n")
			}
		}
	}
	return lines.String()
}

// mayHoldData answers for a type as a configuration spells it: storage.v1.bucket, or
// gcp-types/storage-v1:buckets. A type that is not known to hold none may.
func (c deploymentChange) mayHoldData(typeName string) bool {
	parts := strings.FieldsFunc(strings.TrimPrefix(typeName, "gcp-types/"), func(r rune) bool { return r == '.' || r == '-' || r == ':' })
	if len(parts) < 3 {
		return true
	}
	last := parts[len(parts)-1]
	last = strings.ToUpper(last[:1]) + last[1:]
	singulars := []string{last, strings.TrimSuffix(last, "s"), strings.TrimSuffix(last, "es"), strings.TrimSuffix(last, "ies") + "y"}
	return !slices.ContainsFunc(singulars, func(name string) bool {
		holding, err := c.library.Holding(schema.Google+":"+parts[0]+"/"+parts[1]+":"+name, "")
		return err == nil && !holding.Data && len(holding.Except) == 0
	})
}
