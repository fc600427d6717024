package manual

import (
	"errors"
	"fmt"
	"path"
	"regexp"
	"strings"
)

// file returns the path that a block such as "go file=main.go" is saved under, or "".
func (b block) file() string {
	_, name, _ := strings.Cut(b.info, " file=")
	return name
}

func (b block) isCommands() bool { return b.info == "sh" || b.info == "sh fails" }

// marker is printed before a block's commands, so that their output can be told from the others'.
func (b block) marker() string { return fmt.Sprintf("--- line %d\n", b.line) }

// script returns the shell that does what a reader does with the page: saving its files and running its commands, in order.
func (p *page) script() string {
	var script strings.Builder
	for _, b := range p.blocks {
		if name := b.file(); name != "" {
			fmt.Fprintf(&script, "mkdir -p '%s'\ncat > '%s' <<'END OF BLOCK'\n%sEND OF BLOCK\n", path.Dir(name), name, b.code)
		}
		if !b.isCommands() {
			continue
		}
		// A plain `a && b` would go on when a fails.
		commands := strings.ReplaceAll(b.code, " && ", "; ")
		if b.info == "sh fails" {
			last := strings.LastIndex(strings.TrimSuffix(commands, "\n"), "\n") + 1
			commands = commands[:last] + "if " + commands[last:] + "then echo 'that should have failed'; exit 1; fi\n"
		}
		fmt.Fprintf(&script, "printf %%s '%s'\n%s", b.marker(), commands)
	}
	return script.String()
}

// checkOutput holds each "text output" block against what the commands before it printed.
func (p *page) checkOutput(output string) (problems error) {
	printed := ""
	for _, b := range p.blocks {
		if b.isCommands() {
			_, printed, _ = strings.Cut(output, b.marker())
			printed, _, _ = strings.Cut(printed, "--- line ")
		}
		if b.info != "text output" {
			continue
		}
		if line := firstMissing(b.code, printed); line != "" {
			problems = errors.Join(problems, b.errorf("the commands did not print %q, but:\n%s", line, printed))
		}
	}
	return problems
}

// firstMissing returns the first shown line that was not printed in its turn. A line may stop short, and … stands for any text.
func firstMissing(shown, printed string) string {
	for line := range strings.Lines(shown) {
		line = strings.TrimSpace(line)
		found := regexp.MustCompile(strings.ReplaceAll(regexp.QuoteMeta(line), "…", ".*")).FindStringIndex(printed)
		if found == nil {
			return line
		}
		printed = printed[found[1]:]
	}
	return ""
}
