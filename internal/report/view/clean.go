// Package view decides what reports say about a result: its tables, sentences
// and groupings, as plain text and numbers. The formats decide only how that
// looks, so that they cannot disagree with one another.
package view

import (
	"reflect"
	"strings"

	"routebench/internal/printable"
	"routebench/internal/result"
)

// Clean copies a document with terminal escapes and control characters taken
// out of every string. It walks the types, so a new field cannot be forgotten.
func Clean(doc *result.Document) *result.Document { return rewriter(printable.Line).document(doc) }

// rewriter changes every string.
type rewriter func(string) string

func (r rewriter) document(doc *result.Document) *result.Document {
	copied := *doc
	r.value(reflect.ValueOf(&copied).Elem())
	return &copied
}

// value replaces what v refers to by changed copies, leaving the originals alone.
func (r rewriter) value(v reflect.Value) {
	switch v.Kind() {
	case reflect.String:
		v.SetString(r(v.String()))
	case reflect.Struct:
		r.fields(v)
	case reflect.Pointer:
		if !v.IsNil() {
			v.Set(r.copyOf(v.Elem()).Addr())
		}
	case reflect.Slice:
		v.Set(reflect.AppendSlice(reflect.Zero(v.Type()), v))
		for i := range v.Len() {
			r.value(v.Index(i))
		}
	case reflect.Map:
		copied := reflect.MakeMapWithSize(v.Type(), v.Len())
		for key, value := range v.Seq2() {
			copied.SetMapIndex(r.copyOf(key), r.copyOf(value))
		}
		v.Set(copied)
	}
}

func (r rewriter) copyOf(v reflect.Value) reflect.Value {
	copied := reflect.New(v.Type()).Elem()
	copied.Set(v)
	r.value(copied)
	return copied
}

func (r rewriter) fields(v reflect.Value) {
	problem, isProblem := v.Addr().Interface().(*result.Problem)
	if isProblem {
		// A compiler's or a router's own message keeps its lines.
		defer func(got string) { problem.Got = cleanLines(got) }(problem.Got)
	}
	for i := range v.NumField() {
		if field := v.Field(i); field.CanSet() {
			r.value(field)
		}
	}
}

func cleanLines(text string) string {
	return strings.ReplaceAll(strings.TrimSpace(printable.Text(text)), "\t", "    ")
}
