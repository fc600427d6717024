package manual

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/purlin-iac/purlin/e2e/setup"
)

// parse makes the checks that compile and run nothing, and refuses a block that no check covers.
func (s *site) parse(p *page) (problems []error) {
	for _, link := range p.links {
		if err := p.follow(link); err != nil {
			problems = append(problems, fmt.Errorf("%s: the link %s: %w", p.path, link, err))
		}
	}
	for _, span := range p.spans {
		if err := s.parseSpan(span); err != nil {
			problems = append(problems, fmt.Errorf("%s: %w", p.path, err))
		}
	}
	for _, b := range p.blocks {
		if err := s.parseBlock(b); err != nil {
			problems = append(problems, b.errorf("%w", err))
		}
	}
	return problems
}

func (s *site) parseBlock(b block) error {
	switch strings.TrimSuffix(b.info, " file="+b.file()) {
	case "go", "text output":
		return nil // compile or run takes it
	case "sh", "sh fails", "sh parsed":
		return s.parseScript(b.code)
	case "console":
		return s.parseScript(strings.Join(submatches(`(?m)^\$ (.*)$`, b.code), "\n"))
	case "json":
		return json.Unmarshal([]byte(b.code), new(json.RawMessage))
	case "yaml":
		var document yaml.Node
		return errors.Join(yaml.Unmarshal([]byte(b.code), &document), s.parseWorkflow(&document))
	}
	if strings.HasSuffix(b.info, " unchecked") {
		return nil
	}
	return fmt.Errorf("nothing checks a block of %q: give it a language that is checked, or mark it unchecked", b.info)
}

func submatches(pattern, text string) (found []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}

// parseWorkflow parses the script of each `run:` in YAML.
func (s *site) parseWorkflow(node *yaml.Node) (err error) {
	for i, child := range node.Content {
		if node.Kind == yaml.MappingNode && i%2 == 1 && node.Content[i-1].Value == "run" {
			err = errors.Join(err, s.parseScript(child.Value))
		}
		err = errors.Join(err, s.parseWorkflow(child))
	}
	return err
}

// parseSpan checks a command that prose names. There a flag may lack its value, so only its name counts.
func (s *site) parseSpan(span string) error {
	words := strings.Fields(span)
	if len(words) < 2 || !regexp.MustCompile(`^(purlin|make) [a-z]`).MatchString(span) {
		return nil
	}
	if words[0] == "make" {
		return s.parseCall(words[:2])
	}
	command := strings.Fields(regexp.MustCompile(`^purlin( [a-z]+\b){1,2}`).FindString(span))
	help, err := s.help(command[1:])
	for _, flag := range submatches(` (--[a-z-]+)`, span) {
		if err == nil && !strings.Contains(help, flag+" ") {
			err = fmt.Errorf("`%s`: unknown flag: %s", span, flag)
		}
	}
	return err
}

// parseScript checks the syntax of shell, and the commands in it that are the project's own.
func (s *site) parseScript(script string) error {
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		return err
	}
	syntax.Walk(file, func(node syntax.Node) bool {
		call, ok := node.(*syntax.CallExpr)
		if ok && len(call.Args) > 1 && slices.Contains([]string{"purlin", "make", "go"}, call.Args[0].Lit()) {
			words, problem := expand.Fields(&expand.Config{}, call.Args...)
			if problem == nil {
				problem = s.parseCall(words)
			}
			err = errors.Join(err, problem)
		}
		return true
	})
	return err
}

func (s *site) parseCall(words []string) error {
	switch words[0] {
	case "purlin":
		_, err := s.help(words[1:])
		return err
	case "make":
		makefile, err := os.ReadFile(filepath.Join(s.root, "Makefile"))
		if err == nil && !strings.Contains(string(makefile), "\n"+words[1]+":") {
			return fmt.Errorf("the Makefile has no target %s", words[1])
		}
		return err
	}
	dir := s.root
	for i, word := range words {
		if i > 0 && words[i-1] == "-C" {
			dir = filepath.Join(dir, word)
		}
		if strings.HasPrefix(word, module) && strings.Contains(word, "@") {
			return fmt.Errorf("%s cannot be fetched, since the module is not published", word)
		}
		if strings.HasPrefix(word, "./") {
			if _, err := os.Stat(filepath.Join(dir, strings.TrimSuffix(word, "..."))); err != nil {
				return err
			}
		}
	}
	return nil
}

// help has purlin parse a command and its flags, and do nothing but print its help.
func (s *site) help(args []string) (string, error) {
	if end := slices.Index(args, "--"); end >= 0 {
		args = args[:end]
	}
	// The flag goes before the others, so that none can take it for its value.
	first := slices.IndexFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "-") })
	if first < 0 {
		first = len(args)
	}
	cmd := exec.Command(s.purlin, slices.Insert(slices.Clone(args), first, "--help")...)
	cmd.Env = []string{setup.AsPurlin + "=1"}
	output, err := cmd.CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("`purlin %s`: %s", strings.Join(args, " "), output)
	}
	// Given a word that names none of its commands, a group prints its own help.
	if first > 1 && strings.Contains(string(output), "purlin "+args[0]+" [command]") {
		return "", fmt.Errorf("`purlin %s`: unknown command %q", strings.Join(args, " "), args[1])
	}
	return string(output), nil
}
