package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	pb "github.com/hashicorp/terraform-plugin-go/tfprotov6"
)

// realStderr is the process's own. The server replaces os.Stderr with a pipe to a gRPC stream.
var realStderr = os.Stderr

// world is the folder that stands for a cloud.
type world struct {
	dir   string
	token any
}

func (w world) file(name string) string { return filepath.Join(w.dir, "objects", name+".json") }

func (w world) load(id any) object {
	data, err := os.ReadFile(w.file(url.PathEscape(fmt.Sprint(id))))
	if os.IsNotExist(err) {
		return nil
	}
	loaded := parse(must(data, err))
	loaded["id"] = id
	return loaded
}

func parse(data []byte) (parsed object) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	check(decoder.Decode(&parsed))
	return parsed
}

func (w world) save(content object) {
	file := w.file(url.PathEscape(content["id"].(string)))
	check(os.WriteFile(file+".new", must(json.Marshal(content)), 0o600))
	check(os.Rename(file+".new", file))
}

func (w world) remove(id string) { check(os.RemoveAll(w.file(url.PathEscape(id)))) }

func (w world) log(name, line string) {
	file := must(os.OpenFile(filepath.Join(w.dir, name), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600))
	must(file.WriteString(line + "\n"))
	check(file.Close())
}

func (w world) fault(call, name string) string {
	for _, file := range []string{call + "." + name, call} {
		if data, err := os.ReadFile(filepath.Join(w.dir, "faults", file)); err == nil {
			return strings.TrimSpace(string(data))
		}
	}
	return ""
}

func (w world) hold(call, name, fault string) {
	for w.fault(call, name) == fault {
		time.Sleep(5 * time.Millisecond)
	}
}

// call logs a call about subject, and does its work amid the fault that is set for it.
func (w world) call(call string, subject object, schema *pb.Schema, work func() (object, diagnostics)) (*pb.DynamicValue, diagnostics) {
	if w.dir == "" {
		return nil, failure("", "%s needs a provider whose dir is known", call)
	}
	name, _ := subject["name"].(string)
	w.log("calls", strings.TrimSpace(call+" "+name))
	secrets := fmt.Sprintf("lab secrets: %v %v %v", w.token, subject["password"], subject["secret_wo"])
	_, _ = fmt.Fprintln(realStderr, secrets)
	var warnings diagnostics
	fault := w.fault(call, name)
	switch fault {
	case "fail":
		return nil, failure("name", "%s failed with %s", call, secrets)
	case "warn":
		warnings = warning("Lab warns of " + call)
	case "crash":
		panic(secrets)
	case "hang":
		time.Sleep(24 * time.Hour)
	case "holdback":
		w.hold(call, name, fault)
	case "flood":
		for _, stream := range []*os.File{realStderr, os.Stderr, os.Stdout} {
			_, _ = stream.WriteString(strings.Repeat(secrets+"\n", 1<<16))
		}
	}
	state, problems := work()
	switch fault {
	case "hold":
		w.hold(call, name, fault)
	case "crashafter":
		panic(secrets)
	case "partial":
		problems = failure("", "%s failed half way", call)
	case "lost":
		state, problems = nil, failure("", "the reply to %s was lost", call)
	case "nonsense":
		return &pb.DynamicValue{MsgPack: []byte("\xdd\xff\xff\xff\xff" + secrets)}, nil
	case "unknown":
		state["id"] = unknown{}
	case "inconsistent":
		state["name"] = name + "-altered"
	}
	return encode(state, schema.ValueType()), append(warnings, problems...)
}
