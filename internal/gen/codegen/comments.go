package codegen

import (
	"slices"
	"strings"
	"unicode"

	"github.com/purlin-iac/purlin/internal/schema"
)

const commentWidth = 96

// comment returns the paragraphs that are not empty, wrapped. Whatever they hold,
// the result is only ever a comment: no line break, directive or hidden character passes.
func comment(paragraphs ...string) string {
	var blocks []string
	for _, paragraph := range paragraphs {
		if block := wrap(paragraph); block != "" {
			blocks = append(blocks, block)
		}
	}
	return strings.Join(blocks, "//\n")
}

func wrap(text string) string {
	var b strings.Builder
	width := 0
	separates := func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) || r == unicode.ReplacementChar }
	for word := range strings.FieldsFuncSeq(text, separates) {
		// A line starts with a word, so that no tool takes it for a list or a build constraint.
		if width > 0 && width+len(word) > commentWidth && isLetter(rune(word[0])) {
			b.WriteByte('\n')
			width = 0
		}
		if width == 0 {
			b.WriteString("//")
			if strings.HasPrefix(word, "+") {
				word = "`" + word + "`"
			}
		}
		b.WriteString(" " + word)
		width += len(word) + 1
	}
	if width > 0 {
		b.WriteByte('\n')
	}
	return b.String()
}

func resourceFacts(r *schema.Resource) string {
	switch {
	case r.Kube != nil && r.Kube.Patch:
		return "It owns the fields that it sets, of an existing " + r.Kube.Kind + ", and never the object."
	case r.Lifecycle == schema.IAMMember:
		return "It grants a role to one member, and leaves all other grants alone."
	case r.Lifecycle == schema.IAMBinding:
		return "It is authoritative for a role: any member that it does not list loses the role."
	case r.Lifecycle == schema.IAMPolicy:
		return "It is authoritative for the whole policy: any grant that it does not list is revoked."
	case r.Lifecycle == schema.ReadOnly:
		return "It can only be looked up, at " + r.REST.SelfPath + "."
	case r.Lifecycle == schema.Singleton:
		return "It always exists, at " + r.REST.SelfPath + ". The resource takes over the fields that it sets."
	case r.Lifecycle == schema.PartOfParent:
		return "It is one part of its parent, and leaves the other parts alone."
	case r.REST != nil:
		return "It lives at " + strings.Replace(r.REST.SelfPath, "{$id}", "{id}", 1) + "."
	}
	return ""
}

func argumentFacts(r *schema.Resource, arg schema.Field) string {
	switch {
	case r.REST == nil:
		return ""
	case arg.Name == r.REST.IDArg && r.REST.Create == "":
		return "An id, a relative name or a link."
	case r.REST.Create == "" && !slices.Contains([]string{"project", "region", "zone", "location"}, arg.Name):
		return ""
	case arg.Name == r.REST.IDArg:
		return "Defaults to the resource's name in the program, with a suffix."
	case arg.Flags.Has(schema.Parameter) && !arg.Flags.Has(schema.Required) && strings.Contains(r.REST.SelfPath, "{"+arg.Name+"}"):
		return "Defaults to the stack's setting, then to the environment."
	}
	return ""
}

func outputComment(f schema.Field) string {
	return fieldComment(f, flagFacts(f, schema.OutputOnly|schema.Secret))
}

func inputComment(f schema.Field, more string) string {
	facts := flagFacts(f, schema.Required|schema.Immutable|schema.InputOnly|schema.Secret)
	t := f.Type.Innermost()
	switch t.Format {
	case "google-duration":
		facts += " A duration in seconds, such as 3600s."
	case "google-datetime", "date-time":
		facts += " A time as in RFC 3339."
	case "quantity":
		facts += " A quantity, such as 500m or 2Gi."
	}
	if t.Pattern != "" {
		facts += " Must match " + t.Pattern + "."
	}
	return fieldComment(f, facts+" "+more)
}

func fieldComment(f schema.Field, facts string) string {
	deprecation := ""
	if f.Flags.Has(schema.Deprecated) {
		deprecation = "Deprecated: the API discourages this field."
	}
	return comment(f.Doc, facts, deprecation)
}

// flagFacts words those of the field's flags that are wanted and that its description does not give.
func flagFacts(f schema.Field, wanted schema.Flags) (facts string) {
	markers := strings.ToLower(strings.ReplaceAll(f.Doc[:min(len(f.Doc), 40)], "]", "."))
	for _, fact := range []struct {
		flag schema.Flags
		text string
	}{
		{schema.Required, "Required."}, {schema.OutputOnly, "Output only."}, {schema.InputOnly, "Input only."},
		{schema.Immutable, "Immutable."}, {schema.Secret, "Secret."},
	} {
		if (f.Flags & wanted).Has(fact.flag) && !strings.Contains(markers, strings.ToLower(fact.text)) {
			facts += " " + fact.text
		}
	}
	return facts
}
