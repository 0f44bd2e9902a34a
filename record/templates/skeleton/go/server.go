// Speaks understudy's protocol: one JSON request a line on stdin, and one reply a line on stdout.
package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
)

// A Call's values are nil, bool, int64, *big.Int, float64, string, []any and map[string]any.
type Call struct {
	Args    []any
	Self    any            // what the subject's $new returned, in a call on an object
	Request map[string]any // the whole request, with any "answers" and "reads"
	Reply   map[string]any // for "changed", "calls" and "stdout", where the legacy had such effects
}

// A Failure is an error under the name that the legacy gave it.
type Failure struct{ Type, Message string }

func (f Failure) Error() string { return f.Message }

// An Operation may return any of those values, and numbers, slices, maps and structs of other types.
type Operation struct {
	Subject, Name string
	Parameters    []string
	Run           func(*Call) (any, error)
}

var byName = map[[2]any]Operation{}
var objects = map[any]any{}

func greeting() any {
	subjects := map[string]map[string]map[string][]string{}
	for _, each := range operations {
		if subjects[each.Subject] == nil {
			subjects[each.Subject] = map[string]map[string][]string{"operations": {}}
		}
		subjects[each.Subject]["operations"][each.Name] = each.Parameters
	}
	return map[string]any{"protocol": 1, "language": "go", "keywords": false, "subjects": subjects}
}

func dispatch(call *Call) (result any, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = Failure{"panic", fmt.Sprint(cause)}
		}
	}()
	name, on := call.Request["op"], call.Request["on"]
	operation, known := byName[[2]any{call.Request["subject"], name}]
	switch {
	case name == "$hello":
		return greeting(), nil
	case name == "$drop":
		delete(objects, on)
		return nil, nil
	case !known:
		return nil, Failure{"BadCall", fmt.Sprint("the server has no operation ", name)}
	}
	if result, err = operation.Run(call); name == "$new" && err == nil {
		objects[on], result = result, nil
	}
	return result, err
}

func answer(request map[string]any) map[string]any {
	reply := map[string]any{"id": request["id"]}
	args, _ := request["args"].([]any)
	result, err := dispatch(&Call{args, objects[request["on"]], request, reply})
	if err == nil {
		reply["return"] = result
	} else {
		failure := Failure{fmt.Sprintf("%T", err), err.Error()}
		errors.As(err, &failure)
		reply["error"] = map[string]any{"type": failure.Type, "message": failure.Message}
	}
	self, alive := objects[request["on"]]
	_, makesObjects := byName[[2]any{request["subject"], "$new"}]
	if state, known := byName[[2]any{request["subject"], "$state"}]; known && (alive || !makesObjects) {
		reply["state"], _ = state.Run(&Call{Self: self})
	}
	return reply
}

func main() {
	for _, each := range operations {
		byName[[2]any{each.Subject, each.Name}] = each
	}
	requests, replies := json.NewDecoder(bufio.NewReader(os.Stdin)), json.NewEncoder(os.Stdout)
	requests.UseNumber()
	os.Stdout = os.Stderr // so that printing cannot corrupt the protocol
	for {
		var request map[string]any
		err := requests.Decode(&request)
		if err == nil {
			err = replies.Encode(encoded(answer(decoded(request).(map[string]any))))
		}
		if err == io.EOF {
			return
		} else if err != nil {
			log.Fatal(err)
		}
	}
}
