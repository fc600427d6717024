package sdk

import (
	"reflect"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/purlin-iac/purlin/internal/sdk/wire"
	"github.com/purlin-iac/purlin/internal/value"
)

// processRun is the run that has this process to itself, and so has its prints relayed.
var processRun atomic.Pointer[Context]

// concealNow tells the engine of a secret as soon as it is marked, if it can, and reports
// whether it did. The program may have printed it, and may fail before it is used.
func concealNow(secret template) bool {
	c := processRun.Load()
	if c == nil || len(secret.holes) > 0 {
		return false
	}
	request := &wire.Conceal{Secrets: secret.tree.Secret()}
	_, err := c.ask(&request.Call, wire.FromProgram{Conceal: request})
	return err == nil
}

// conceal returns once the engine knows the secrets among a callback's arguments.
func (l *loop) conceal(args []cell) error {
	var secrets []value.Value
	for _, arg := range args {
		if arg.hasSecret() {
			secrets = append(secrets, arg.value.SecretIf(arg.secret))
		}
	}
	if secrets == nil {
		return nil
	}
	request := &wire.Conceal{Secrets: value.List(secrets...)}
	_, err := l.ctx.ask(&request.Call, wire.FromProgram{Conceal: request})
	return err
}

// scrub hides the secrets in v from text. Errors often quote what they were given.
func scrub(text string, v value.Value, secret bool) string {
	secret = secret || v.IsSecret()
	if secret && v.Text() != "" {
		var decoded []byte
		_ = decoder{}.scalar(v.Text(), reflect.ValueOf(&decoded).Elem())
		for _, form := range []string{v.Text(), string(decoded)} {
			if quoted := strconv.Quote(form); form == v.Text() || len(form) > 3 {
				text = strings.NewReplacer(quoted[1:len(quoted)-1], "[secret]", form, "[secret]").Replace(text)
			}
		}
	}
	for _, item := range v.Items() {
		text = scrub(text, item, secret)
	}
	for _, item := range v.Fields() {
		text = scrub(text, item, secret)
	}
	return text
}
