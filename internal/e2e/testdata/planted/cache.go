package main

import (
	"container/list"
	"math"
	"net/http"
	"strings"
	"sync"

	"routebench/adapter"
)

var cacheSizes = map[string]int{"cache": math.MaxInt, "cache-100": 100, "cache-1000": 1000, "cache-10000": 10000}

// cachedScan tries one route after another, and remembers the outcome for the
// most recently used URLs.
type cachedScan struct {
	routes []adapter.Route
	size   int

	lock   sync.Mutex
	recent list.List
	byURL  map[target]*list.Element
}

type target struct{ method, path string }

type match struct {
	target
	route  *adapter.Route // nil for a miss
	values map[string]string
}

func newCachedScan(routes []adapter.Route, size int) *cachedScan {
	return &cachedScan{routes: routes, size: size, byURL: map[target]*list.Element{}}
}

func (c *cachedScan) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	found := c.recall(target{r.Method, r.URL.Path})
	if found.route == nil {
		http.NotFound(w, r)
		return
	}
	found.route.Serve(w, func(name string) string { return found.values[name] })
}

func (c *cachedScan) recall(url target) *match {
	c.lock.Lock()
	defer c.lock.Unlock()
	if known := c.byURL[url]; known != nil {
		c.recent.MoveToFront(known)
		return known.Value.(*match)
	}
	found := c.scan(url)
	c.byURL[url] = c.recent.PushFront(found)
	if len(c.byURL) > c.size {
		delete(c.byURL, c.recent.Remove(c.recent.Back()).(*match).target)
	}
	return found
}

func (c *cachedScan) scan(url target) *match {
	for i, route := range c.routes {
		if route.Method != url.method {
			continue
		}
		if values, fits := fit(strings.Split(route.Path, "/"), strings.Split(url.path, "/")); fits {
			return &match{url, &c.routes[i], values}
		}
	}
	return &match{target: url}
}

func fit(pattern, path []string) (values map[string]string, fits bool) {
	if len(pattern) != len(path) {
		return nil, false
	}
	values = map[string]string{}
	for i, segment := range pattern {
		if strings.HasPrefix(segment, "{") {
			values[strings.Trim(segment, "{}")] = path[i]
		} else if segment != path[i] {
			return nil, false
		}
	}
	return values, true
}
