using System.ComponentModel.DataAnnotations;
using System.Text.Json;
using Microsoft.AspNetCore.Http.Json;
using Microsoft.Extensions.Options;

namespace Shop;

// Validation is generated only for public types.
public sealed record Line([Required] string Sku, [Range(1, 100)] int Quantity, [Range(1, int.MaxValue)] int Price);

public sealed record Order([Required] string Customer, string Note, [Required, MinLength(1)] List<Line> Lines);

/// <summary>The scenario service: a group with a filter, two middlewares and the built-in validation.</summary>
internal static class Service
{
    private sealed record Receipt(string Shop, string Currency, string Customer, int Lines, int Total);

    public static void Register(WebApplication app)
    {
        app.UseExceptionHandler(failed => failed.Run(context => context.Response.WriteAsync("recovered")));
        app.Use((context, next) =>
        {
            context.Response.Headers["X-Request-Id"] = context.Request.Headers["X-Request-Id"];
            return next(context);
        });
        var group = app.MapGroup("/api/v1").AddEndpointFilter(async (invocation, next) =>
            invocation.HttpContext.Request.Headers.Authorization == "Bearer routebench-token"
                ? await next(invocation)
                : Results.Unauthorized());
        foreach (var name in (string[])["customers", "invoices", "products", "refunds", "reviews"])
        {
            group.MapMethods($"/{name}", ["GET", "POST"], () => Results.Text(name));
            group.MapMethods($"/{name}/{{id}}", ["GET", "DELETE"], () => Results.Text(name));
        }
        group.MapGet("/panic", string () => throw new InvalidOperationException("on purpose"));
        var json = app.Services.GetRequiredService<IOptions<JsonOptions>>().Value.SerializerOptions;
        group.MapPost("/shops/{shop}/orders", (string shop, string currency, Order order) =>
        {
            var total = order.Lines.Sum(line => line.Quantity * line.Price);
            var receipt = new Receipt(shop, currency, order.Customer, order.Lines.Count, total);
            // Given the record itself, ASP.NET would send chunks and no Content-Length.
            return Results.Text(JsonSerializer.SerializeToUtf8Bytes(receipt, json), "application/json", StatusCodes.Status201Created);
        });
        foreach (var path in (string[])["/health", "/api/v1/status", "/api/v10/status"])
        {
            app.MapGet(path, () => Results.Text("ok"));
        }
    }
}
