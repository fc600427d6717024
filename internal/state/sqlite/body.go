package sqlite

import (
	"bytes"
	"encoding/json"

	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/state"
	"github.com/purlin-iac/purlin/internal/value"
)

// A row's body is the JSON of its item. The trees of an object are nearly all of it, and
// encoding/json would scan each of them two extra times. So each tree is written on a line of
// its own, where a reader finds it without scanning. Any other layout of the JSON is read too.
//
//	{"key":7,"object":{"inputs":
//	{"data":{"a":"b"}}
//	,"outputs":
//	null
//	,"private":
//	null
//	,"id":"default/settings"}}
//
// BenchmarkRecordBodies shows that this halves the work: about 15 ms less to load 1,000
// ConfigMaps, which is a fifteenth of their plan.

type tree struct {
	name  string
	value *value.Object
}

func treesOf(object *provider.Object) [3]tree {
	return [3]tree{{"inputs", &object.Inputs}, {"outputs", &object.Outputs}, {"private", &object.Private}}
}

func appendRecord(body []byte, r *state.Record) ([]byte, error) {
	bare, object := *r, r.Object
	bare.Object = provider.Object{}
	body, err := appendOpen(body, &bare)
	if err != nil {
		return nil, err
	}
	separator := `,"object":{"`
	for _, t := range treesOf(&object) {
		body = append(body, separator+t.name+"\":\n"...)
		if len(*t.value) > 0 {
			body = append(t.value.AppendJSON(body), '\n')
		} else {
			body = append(body, "null\n"...)
		}
		separator = `,"`
		*t.value = nil // so that it is not written again with the rest of the object
	}
	rest, err := json.Marshal(&object)
	if err != nil {
		return nil, err
	}
	if len(rest) > len("{}") {
		body = append(body, ',')
	}
	return append(append(body, rest[1:]...), '}'), nil
}

func appendIntent(body []byte, intent *state.Intent) ([]byte, error) {
	bare := *intent
	bare.Goal = nil
	body, err := appendOpen(body, &bare)
	if err == nil && intent.Goal != nil {
		body, err = appendRecord(append(body, `,"goal":`...), intent.Goal)
	}
	return append(body, '}'), err
}

// appendOpen appends a structure's JSON without its closing brace.
func appendOpen(body []byte, item any) ([]byte, error) {
	text, err := json.Marshal(item)
	return append(body, bytes.TrimSuffix(text, []byte("}"))...), err
}

func decodeRecord(body []byte, r *state.Record) error {
	if decodeLines(body, r) {
		return nil
	}
	*r = state.Record{}
	return json.Unmarshal(body, r)
}

// decodeLines reports whether a body is as appendRecord lays it out.
func decodeLines(body []byte, r *state.Record) bool {
	trees, lines := treesOf(&r.Object), bytes.Split(body, []byte("\n"))
	if len(lines) != 2*len(trees)+1 {
		return false
	}
	if json.Unmarshal(bytes.Join([][]byte{lines[0], lines[2], lines[4], lines[6]}, []byte("null")), r) != nil {
		return false
	}
	var decoder value.Decoder // outputs mostly repeat the inputs
	for i, t := range trees {
		var err error
		label, text := lines[2*i], lines[2*i+1]
		if *t.value, err = decoder.Object(text); err != nil || !bytes.HasSuffix(label, []byte(`"`+t.name+`":`)) {
			return false
		}
	}
	return true
}

func decodeJSON[T any](body []byte, item *T) error { return json.Unmarshal(body, item) }
