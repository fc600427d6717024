// Package recording tests the Google provider against a log of another client's
// traffic, in the format of Config Connector's _http.log. It finds the resource
// that the log is named after, has the provider create, read, update and delete it
// against the recorded replies, and reports each call that differs from the
// recorded one. It knows no particular log or type: all that it lets pass is in
// tolerated.go. Only tests import it, and it makes no network call.
package recording

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/purlin-iac/purlin/internal/google/resname"
	"github.com/purlin-iac/purlin/internal/value"
)

// exchange is a call and its answer.
type exchange struct {
	verb, host string
	segments   []string
	query      url.Values
	body       value.Value
	status     int
	reply      value.Value
}

func (e *exchange) String() string {
	return e.verb + " " + e.host + "/" + strings.Join(e.segments, "/")
}

func (e *exchange) succeeded() bool { return e.status/100 == 2 }

// name returns the path without the API's version.
func (e *exchange) name() []string {
	if len(e.segments) > 0 && e.segments[0] == "ui" { // Vertex AI's console version
		return e.segments[1:]
	}
	return e.segments[resname.VersionEnd(e.segments):]
}

// parse reads the HTTP exchanges of a log. Where logs were joined, one exchange
// follows another with no separator.
func parse(log string) ([]*exchange, error) {
	log = fillPlaceholders(strings.ReplaceAll(log, "\r\n", "\n"))
	starts := regexp.MustCompile(`(?m)(GET|POST|PUT|PATCH|DELETE) https?://\S+$|GRPC /\S+$`).FindAllStringIndex(log, -1)
	status := regexp.MustCompile(`(?m)^(\d{3})( [A-Za-z ]*)?$`)
	var exchanges []*exchange
	for i, start := range starts {
		text := log[start[0]:]
		if i+1 < len(starts) {
			text = log[start[0]:starts[i+1][0]]
		}
		answer := status.FindStringSubmatchIndex(text)
		if strings.HasPrefix(text, "GRPC") || answer == nil { // the client gave up on some calls
			continue
		}
		verb, target, _ := strings.Cut(log[start[0]:start[1]], " ")
		e, err := newExchange(verb, target)
		if err != nil {
			return nil, err
		}
		e.status, _ = strconv.Atoi(text[answer[2]:answer[3]])
		var bodyErr, replyErr error
		e.body, bodyErr = payload(text[:answer[0]])
		e.reply, replyErr = payload(text[answer[0]:])
		if err := errors.Join(bodyErr, replyErr); err != nil {
			return nil, fmt.Errorf("%s holds broken JSON: %w", e, err)
		}
		exchanges = append(exchanges, e)
	}
	if exchanges == nil {
		return nil, errors.New("no subject: the log holds no REST call")
	}
	return exchanges, nil
}

func newExchange(verb, target string) (*exchange, error) {
	parsed, err := url.Parse(target)
	if err != nil {
		return nil, err
	}
	e := &exchange{verb: verb, host: strings.ToLower(parsed.Hostname()), query: url.Values{}, status: http.StatusOK}
	for name, values := range parsed.Query() {
		e.query[camelCase(name)] = values
	}
	for segment := range strings.SplitSeq(strings.Trim(parsed.EscapedPath(), "/"), "/") {
		plain, _ := url.PathUnescape(segment) // Parse has checked the escapes
		e.segments = append(e.segments, plain)
	}
	e.segments = slices.DeleteFunc(e.segments, func(s string) bool { return s == "" })
	return e, nil
}

// payload returns the JSON object that follows a message's headers, if any does.
func payload(message string) (value.Value, error) {
	_, text, _ := strings.Cut(message, "\n\n")
	text = strings.TrimSpace(text)
	if !strings.HasPrefix(text, "{") {
		return value.Value{}, nil
	}
	return decode([]byte(text))
}

// decode allows a key to repeat, as it does where two values got one placeholder.
func decode(data []byte) (value.Value, error) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	var decoded any
	if err := decoder.Decode(&decoded); err != nil {
		return value.Value{}, err
	}
	return value.FromAny(decoded)
}

// What stands for the placeholders.
const (
	projectID     = "recorded-project"
	projectNumber = "900000000001"
	scrubbed      = "zz" // the start of each made-up word
)

// fillPlaceholders gives each ${name} a value that is valid wherever it may stand.
func fillPlaceholders(log string) string {
	values := map[string]string{"projectid": projectID, "projectnumber": projectNumber, "uniqueid": "u7q"}
	placeholder := regexp.MustCompile(`(": )?(?:\$\{|%(?:25)?24%(?:25)?7B)([\w-]+)(?:\}|%(?:25)?7D)`)
	numeric := regexp.MustCompile(`^(folder|organi[sz]ation|org)(id|number)$|projectnumber$`)
	return placeholder.ReplaceAllStringFunc(log, func(text string) string {
		match := placeholder.FindStringSubmatch(text)
		name := strings.ToLower(match[2])
		number := strconv.Itoa(800000000000 + len(values))
		switch {
		case match[1] != "": // it is not in quotes
			return match[1] + number
		case values[name] != "":
		case numeric.MatchString(name):
			values[name] = number
		default:
			values[name] = scrubbed + strings.NewReplacer("_", "", "-", "").Replace(name)
		}
		return values[name]
	})
}
