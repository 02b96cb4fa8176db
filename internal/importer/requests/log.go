package requests

import (
	"io"

	"routebench/internal/importer/accesslog"
)

func (r *reading) readLog(text io.Reader) error {
	recording := r.record()
	err := accesslog.Read(text, r.Log, &r.notes, func(logged accesslog.Request) {
		if recording.admits(logged.Method, logged.Status) {
			recording.add(recorded{method: logged.Method, target: logged.Target})
		}
	})
	if err != nil {
		return err
	}
	if r.AllowWrites {
		r.notes.Say("a log holds no bodies, so none is sent")
	}
	return recording.finish()
}
