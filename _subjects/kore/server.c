/* Handlers for Kore; start.sh routes to them. */
#include <kore/kore.h>

#include <jansson.h>
#include <kore/http.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static u_int64_t delay_ms;
static char digits[100000 + 1];

void kore_parent_configure(int argc, char **argv)
{
    /* Both read files on first use, which the workers' sandbox forbids. */
    tzset();
    json_object_seed(0);
    delay_ms = (u_int64_t)atoll(getenv("DELAY_MS"));
    for (int number = 0; number < 20000; number++)
        sprintf(digits + 5 * number, "%05d", number);
}

static int answer(struct http_request *request, const char *type, const char *body)
{
    http_response_header(request, "content-type", type);
    http_response_header(request, "date", kore_time_to_date(time(NULL)));
    http_response(request, HTTP_STATUS_OK, body, strlen(body));
    return KORE_RESULT_OK;
}

int hello(struct http_request *request)
{
    return answer(request, "text/plain", "Hello World");
}

int large(struct http_request *request)
{
    return answer(request, "text/plain", digits);
}

int greet(struct http_request *request)
{
    json_t *greeting = json_pack("{s:s++}", "message", "Olá ", request->path + 1, "!!!");
    char *body = json_dumps(greeting, JSON_COMPACT);
    int result = body ? answer(request, "application/json", body) : KORE_RESULT_ERROR;
    free(body);
    json_decref(greeting);
    return result;
}

/* A delayed request's state is its timer, or NULL once that has fired. */
static struct kore_timer **timer_of(struct http_request *request)
{
    return http_state_get(request);
}

static void wake(void *request, u_int64_t now)
{
    *timer_of(request) = NULL;
    http_request_wakeup(request);
}

static void cancel(struct http_request *request)
{
    if (*timer_of(request))
        kore_timer_remove(*timer_of(request));
}

int delay(struct http_request *request)
{
    if (delay_ms == 0 || http_state_exists(request))
        return hello(request);
    http_state_create(request, sizeof(struct kore_timer *), cancel);
    *timer_of(request) = kore_timer_add(wake, delay_ms, request, KORE_TIMER_ONESHOT);
    http_request_sleep(request);
    return KORE_RESULT_RETRY;
}
