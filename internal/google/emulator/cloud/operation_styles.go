package cloud

import (
	"net/http"
	"strings"

	"github.com/purlin-iac/purlin/internal/google/emulator/route"
	"github.com/purlin-iac/purlin/internal/google/emulator/tree"
	"github.com/purlin-iac/purlin/internal/google/emulator/wire"
	"github.com/purlin-iac/purlin/internal/schema"
)

const user = "emulator@example.com"

// body describes the operation in its style. It may hold more fields than one API
// has, since rendering drops those.
func (op *operation) body(api *route.API) tree.Object {
	switch op.Style {
	case schema.LongRunning:
		return op.longRunningBody()
	case schema.DNS:
		return op.dnsBody()
	}
	body := tree.Object{
		"name": lastSegment(op.Name), "id": op.UID, "status": "RUNNING", "progress": 0, "user": user,
		"operationType": op.Method, "insertTime": timestamp(op.Start), "startTime": timestamp(op.Start),
		"selfLink": wire.LinkMark + op.Name, "targetLink": wire.LinkMark + op.Target, "targetId": op.TargetUID,
		"targetProject": projectOf(op.Target),
	}
	if api.Rules.OperationKind != "" {
		body["kind"] = api.Rules.OperationKind
	}
	if api.Rules.TargetByName {
		body["targetId"] = lastSegment(op.Target)
	}
	if own := api.Rules.OperationTypes[op.Method]; own != "" {
		body["operationType"] = own
	}
	if op.RequestID != "" {
		body["clientOperationId"] = op.RequestID
	}
	if scope := scopeOf(op.Name); scope != "global" {
		body[strings.TrimSuffix(parentOf(scope), "s")] = wire.LinkMark + "projects/" + projectOf(op.Name) + "/" + scope
	}
	if op.Done {
		body["status"], body["progress"], body["endTime"] = "DONE", 100, timestamp(op.End)
		op.addError(body)
	}
	return body
}

func (op *operation) addError(body tree.Object) {
	e := op.Error
	switch {
	case e == nil:
	case op.Style == schema.Compute:
		body["error"] = tree.Object{"errors": []any{tree.Object{"code": e.OperationCode(), "message": e.Message}}}
		body["httpErrorStatusCode"], body["httpErrorMessage"] = e.HTTP, strings.ToUpper(http.StatusText(e.HTTP))
	default:
		body["error"], body["statusMessage"] = tree.Object{"code": e.GRPCCode(), "message": e.Message}, e.Message
	}
}

// longRunningBody leaves done out until it is true, as the real ones often do.
func (op *operation) longRunningBody() tree.Object {
	typeURL := "type.googleapis.com/google.cloud." + op.API + "." + op.Version + "."
	metadata := tree.Object{"@type": typeURL + "OperationMetadata", "createTime": timestamp(op.Start), "verb": op.Method}
	body := tree.Object{"name": op.Name, "metadata": metadata}
	if strings.HasPrefix(op.Name, unpollable) {
		body = tree.Object{}
	}
	if !op.Done {
		return body
	}
	body["done"] = true
	op.addError(body)
	if op.Error == nil {
		response := tree.Clone(op.Result)
		response["@type"] = typeURL + op.TargetType
		if op.Result == nil {
			response["@type"] = "type.googleapis.com/google.protobuf.Empty"
		}
		body["response"] = response
	}
	return body
}

func (op *operation) dnsBody() tree.Object {
	body := tree.Object{
		"id": op.UID, "status": "pending", "type": "UPDATE", "user": user, "startTime": timestamp(op.Start),
		"zoneContext": tree.Object{"newValue": op.Result},
	}
	if op.Done {
		body["status"] = "done"
	}
	return body
}
