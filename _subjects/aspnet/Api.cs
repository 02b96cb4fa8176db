using System.Text;
using System.Text.Json;
using Microsoft.AspNetCore.Routing.Patterns;

/// <summary>The scenario api: the table in ROUTES.</summary>
internal static class Api
{
    private sealed record Entry(string Method, string Path, string[] Params);

    /// <summary>Maps every route, and reports whether ASP.NET took them all.</summary>
    public static bool Register(WebApplication app, string file)
    {
        var table = JsonSerializer.Deserialize<Entry[]>(File.ReadAllBytes(file), JsonSerializerOptions.Web)!;
        var accepted = true;
        foreach (var (index, entry) in table.Index())
        {
            RequestDelegate handler = context => Answer(context, index, entry);
            try
            {
                _ = entry.Method == "ANY" ? app.Map(entry.Path, handler) : app.MapMethods(entry.Path, [entry.Method], handler);
            }
            catch (RoutePatternException cause)
            {
                Console.WriteLine($"refused {index}: {cause.Message}");
                accepted = false;
            }
        }
        return accepted;
    }

    private static Task Answer(HttpContext context, int index, Entry entry)
    {
        var text = new StringBuilder().Append(index);
        foreach (var name in entry.Params)
        {
            text.Append(' ').Append(context.GetRouteValue(name));
        }
        return Results.Text(text.ToString()).ExecuteAsync(context);
    }
}
