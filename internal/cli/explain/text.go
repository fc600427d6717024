package explain

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"
)

// Text lays an explanation out for a terminal.
func (e Explanation) Text() string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s\nProof: %s. %s\nHolds data: %s\n", e.Token, e.Proof, e.ProofMeaning, e.HoldsData)
	doc, fields := e.Doc, e.Fields
	if e.Field != nil {
		doc, fields = e.Field.Doc, append([]Field{*e.Field}, fields...)
	}
	if doc != "" {
		fmt.Fprintf(&b, "\n%s\n", strings.Join(strings.Fields(doc), " "))
	}
	var table strings.Builder
	columns := tabwriter.NewWriter(&table, 0, 0, 2, ' ', 0)
	fmt.Fprintln(columns, "FIELD\tTYPE\tA CHANGE\tNOTES")
	for _, f := range fields {
		notes := f.Marks
		if f.Required {
			notes = append([]string{"required"}, notes...)
		}
		fmt.Fprintf(columns, "%s\t%s\t%s\t%s\n", f.Path, f.Type, f.Change, strings.Join(notes, ", "))
	}
	_ = columns.Flush() // it writes to memory
	for i, line := range slices.Collect(strings.Lines(table.String())) {
		b.WriteString("\n" + strings.TrimRight(line, " \n"))
		if i > 0 && fields[i-1].Doc != "" && fields[i-1].Doc != doc {
			b.WriteString("\n    " + summary(fields[i-1].Doc))
		}
	}
	if e.Field != nil && len(e.Field.Values) > 0 {
		b.WriteString("\n\nValues: " + strings.Join(e.Field.Values, ", "))
	}
	b.WriteString(e.evidenceText(fields))
	if x := e.Example; x != nil {
		fmt.Fprintf(&b, "\n\nExample, with placeholders in capitals:\n\n%s\n\n%s\n%s", x.Add, x.Imports, strings.TrimSuffix(x.Code, "\n"))
	}
	return b.String()
}

// summary returns as much of a description as fits on a line: whole sentences, if they say enough.
func summary(doc string) string {
	const shortest, longest = 30, 116
	var line string
	for word := range strings.FieldsSeq(doc) {
		if len(line) > shortest && strings.HasSuffix(line, ". ") {
			break
		}
		if len(line)+len(word) > longest {
			return line + "..."
		}
		line += word + " "
	}
	return strings.TrimSpace(line)
}
