package live

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"github.com/purlin-iac/purlin/internal/secrets"
	"github.com/purlin-iac/purlin/internal/value"
)

var (
	// secretField catches the secrets that no schema marks.
	secretField = regexp.MustCompile(`(?i)password|passphrase|privatekey|keystring|clientkey|credential|secret$|token$`)
	email       = regexp.MustCompile(`[\w.+${}-]+(?:@|%40)[\w${}-]+(?:\.[\w${}-]+)+`)
	// ownAccount is the address of an account that a trial made, once its id and the project's are placeholders.
	ownAccount = regexp.MustCompile(`^[\w-]*\$\{uniqueId}(?:@|%40)\$\{projectId}\.iam\.gserviceaccount\.com$`)
	owner      = regexp.MustCompile(`\b(folder|organization|billingAccount)s/[0-9A-F][-0-9A-F]+`)
)

// scrubber writes traffic with placeholders for all that tells of a project or its people.
type scrubber struct {
	project *regexp.Regexp
	ids     *strings.Replacer
	secrets *secrets.Scrubber
	emails  map[string]string
}

func newScrubber(projectID, projectNumber, uniqueID string, marked []value.Object) *scrubber {
	// An id counts unless it is a part of a longer word. What goes before it may be an escape, as in %2Fmy-project.
	spellings := regexp.QuoteMeta(projectID) + "|" + regexp.QuoteMeta(url.QueryEscape(projectID))
	return &scrubber{
		project: regexp.MustCompile(`(\b|_|%[0-9A-F]{2})(?:` + spellings + `)(\b|_)`),
		ids:     strings.NewReplacer(projectNumber, "${projectNumber}", uniqueID, "${uniqueId}"),
		secrets: secrets.NewScrubber(marked...),
		emails:  map[string]string{},
	}
}

// log returns the exchanges in the format of Config Connector's _http.log, without the reads that are about other things.
func (s *scrubber) log(exchanges []exchange, isOurs func(url string) bool) string {
	var entries []string
	for _, e := range exchanges {
		if e.token != "" {
			s.secrets.Learn(value.String(e.token).Secret())
		}
		if e.verb == http.MethodGet && !isOurs(e.url) {
			continue
		}
		const header = "Content-Type: application/json\n\n"
		entries = append(entries, fmt.Sprintf("%s %s\n%s%s%d %s\n%s%s",
			e.verb, s.text(e.url), header, s.body(e.body), e.status, http.StatusText(e.status), header, s.body(e.reply)))
	}
	return strings.Join(entries, "---\n\n")
}

// body drops what is not JSON, since nothing says what that may hold.
func (s *scrubber) body(data []byte) string {
	parsed, err := value.ParseJSON(data)
	if err != nil {
		return ""
	}
	var indented bytes.Buffer
	_ = json.Indent(&indented, s.value("", parsed).JSON(), "", "  ") // it was just encoded
	return s.ids.Replace(indented.String()) + "\n\n"                 // a project's number may be a JSON number
}

func (s *scrubber) value(field string, v value.Value) value.Value {
	switch v.Kind() {
	case value.KindObject:
		fields := value.Object{}
		for _, name := range v.Fields().Keys() {
			fields[s.text(name)] = s.value(name, v.Get(name))
		}
		return fields.Value()
	case value.KindList:
		var items []value.Value
		for _, item := range v.Items() {
			items = append(items, s.value(field, item))
		}
		return value.List(items...)
	case value.KindString:
		if secretField.MatchString(field) {
			return value.String("${secret}")
		}
		return value.String(s.text(v.Text()))
	}
	return v
}

func (s *scrubber) text(text string) string {
	text = s.ids.Replace(s.secrets.Scrub(text))
	text = s.project.ReplaceAllString(text, "${1}$${projectId}${2}")
	text = owner.ReplaceAllString(text, "${1}s/$${${1}Id}")
	return email.ReplaceAllStringFunc(text, func(address string) string {
		if ownAccount.MatchString(address) {
			return address
		}
		if s.emails[address] == "" {
			s.emails[address] = fmt.Sprintf("${email%d}", len(s.emails)+1)
		}
		return s.emails[address]
	})
}
