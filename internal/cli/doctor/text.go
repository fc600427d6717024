package doctor

import (
	"fmt"
	"strings"

	"github.com/purlin-iac/purlin/internal/diag"
)

// Text lays a finding out for a terminal, in columns that suit all of them.
func (f Finding) Text() string {
	head := fmt.Sprintf("%-6s  %-7s  ", f.Status, f.Check)
	body := f.Message
	if f.Next != "" {
		body += "\n" + diag.NextLine(f.Next)
	}
	return head + strings.ReplaceAll(body, "\n", "\n"+strings.Repeat(" ", len(head)))
}
