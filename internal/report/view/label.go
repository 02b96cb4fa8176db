package view

import (
	"cmp"
	"slices"
	"strings"

	"routebench/internal/result"
)

// Labelled copies a document with each subject's label in the place of its ID, unless two would then be alike.
func Labelled(doc *result.Document) *result.Document {
	shown := map[string]int{}
	for _, subject := range doc.Subjects {
		shown[label(doc, subject)]++
	}
	labels := map[string]string{}
	for _, subject := range doc.Subjects {
		if own := label(doc, subject); own != subject.ID && shown[own] == 1 {
			labels[subject.ID] = own
		}
	}
	if len(labels) == 0 {
		return doc
	}
	relabel := func(text string) string { return cmp.Or(labels[text], text) }
	labelled := rewriter(relabel).document(doc)
	// These may hold a word that is also an ID, such as fasthttp.
	labelled.Command, labelled.Cases = doc.Command, doc.Cases
	for i, subject := range doc.Subjects {
		subject.ID = relabel(subject.ID)
		labelled.Subjects[i] = subject
	}
	return labelled
}

// label shows a subject's version too, where the document has another of it.
func label(doc *result.Document, subject result.Subject) string {
	name, version := strings.TrimSuffix(cmp.Or(subject.Label, subject.ID), "@latest"), Version(subject)
	isOther := func(other result.Subject) bool { return other.Name == subject.Name && Version(other) != version }
	if version != "" && !strings.Contains(name, "@") && slices.ContainsFunc(doc.Subjects, isOther) {
		return name + "@" + strings.Fields(version)[0]
	}
	return cmp.Or(subject.Label, subject.ID)
}
