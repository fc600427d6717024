package compose

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/purlin-iac/purlin/internal/value"
)

// named is a node, with the output that has its bare name.
type named struct {
	node   *Node
	output Piece
}

// scopes are the inputs in which two objects must not differ if one is to name the other by its bare name.
var scopes = []string{"project", "region", "zone"}

// wording lists, in plain form, the fields that describe an object and refer to none.
var wording = []string{"description", "displayname", "friendlyname", "title", "labels", "userlabels", "annotations", "tags", "targettags"}

// byBareName links a text that is the whole name of one node. Equal text alone is no reason: a
// network and a tag may both be "web". The field must be named for the node's type, or else the
// name must be unusual, and either end in a random suffix or be that of a known dependency.
func (l *Linker) byBareName(r referrer, path value.Path, text string) []Piece {
	candidates := l.byName[text]
	if !r.byNames || len(candidates) == 0 || isWording(path) {
		return nil
	}
	own, output := r.shortName()
	if own == text && (output.Output.Covers(path) || path.Top() == "name") {
		return nil
	}
	hint := r.hint(path)
	var byField, byNeed []named
	for _, c := range candidates {
		switch {
		case c.node == r.Node:
		case isNamedFor(hint, c.node) && r.mayName(c.node, path, text):
			byField = append(byField, c)
		case own == text || !isUnusual(text):
		case r.mayNeed(c.node) || hasRandomSuffix(text):
			byNeed = append(byNeed, c)
		}
	}
	if len(byField) > 1 {
		byField = slices.DeleteFunc(byField, func(c named) bool { return !r.mayNeed(c.node) })
	} else if len(byField) == 0 {
		byField = byNeed
	}
	if len(byField) != 1 {
		return nil
	}
	return []Piece{byField[0].output}
}

func isWording(path value.Path) bool {
	return slices.ContainsFunc(path, func(step value.Step) bool {
		key, _ := step.Key()
		return slices.Contains(wording, plain(key))
	})
}

// hint is hintOf, but a variable's value goes by the variable's name, such as UPLOAD_BUCKET.
func (r referrer) hint(path value.Path) []string {
	if key, _ := path[len(path)-1].Key(); key == "value" && len(path) > 1 {
		if name := r.Inputs.At(path[:len(path)-1]).Get("name").Text(); name != "" {
			return hintOf(value.Keys(name))
		}
	}
	return hintOf(path)
}

// hintOf returns the words by which a field says what it names: bucket for bucketName, and for bucket.name.
func hintOf(path value.Path) []string {
	for _, step := range slices.Backward(path) {
		key, _ := step.Key()
		hint := splitWords(key)
		for len(hint) > 0 && slices.Contains([]string{"name", "names", "id", "ids", "ref"}, hint[len(hint)-1]) {
			hint = hint[:len(hint)-1]
		}
		if len(hint) > 0 {
			return hint
		}
	}
	return nil
}

// splitWords returns, in lower case, those of managedZone or managed_zone.
func splitWords(name string) []string {
	var spaced strings.Builder
	var previous rune
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !isAlphanumeric(r) })
}

// isNamedFor reports whether a field's words end as the name of a node's type does: logBucket, and StorageBucket.
func isNamedFor(hint []string, n *Node) bool {
	kind := splitWords(n.typeName())
	if len(hint) == 0 || len(kind) == 0 {
		return false
	}
	last := hint[len(hint)-1]
	if strings.Join(hint, "") == "reservedpeeringranges" { // they are addresses
		last = "address"
	}
	return last == kind[len(kind)-1] || last == kind[len(kind)-1]+"s"
}

// mayName reports whether a bare name, in a field for its type, could mean a node.
func (r referrer) mayName(n *Node, path value.Path, name string) bool {
	if r.mayNeed(n) || n.isBucket() && isUnusual(name) || n.typeName() == "Project" {
		return true // the last two have their names to themselves, the world over
	}
	if n.Provider != r.Provider || n.service() != r.service() && !crossesServices(n, path, name) {
		return false
	}
	return !slices.ContainsFunc(scopes, func(scope string) bool {
		ours, theirs := r.Object.Inputs[scope], n.Object.Inputs[scope]
		return !ours.IsNull() && !theirs.IsNull() && !value.Equal(ours, theirs)
	})
}

// sharedTypes are those of Compute that other services name, and have none of their own of.
var sharedTypes = []string{"Network", "Subnetwork", "GlobalAddress"}

// crossesServices reports whether a field may name an object of another service: a database's instance is no Compute instance.
func crossesServices(n *Node, path value.Path, name string) bool {
	namesService := slices.Contains(splitWords(path.String()), n.service()) // cloudRun.service
	return namesService || isUnusual(name) && len(path) > 1 || n.service() == "compute" && slices.Contains(sharedTypes, n.typeName())
}

// isUnusual reports whether a name is unlikely to turn up by chance, as main or default would.
func isUnusual(name string) bool { return len(name) >= 8 && strings.ContainsFunc(name, isNoLetter) }

var hexSuffix = regexp.MustCompile(`[-_][0-9a-f]{6,}$`)

// hasRandomSuffix reports whether a name ends as orders-ca915b9 does, and not in a date or a word.
func hasRandomSuffix(name string) bool {
	suffix := hexSuffix.FindString(name)
	return strings.ContainsAny(suffix, "0123456789") && strings.ContainsAny(suffix, "abcdef")
}
