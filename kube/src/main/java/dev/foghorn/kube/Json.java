package dev.foghorn.kube;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A part of an API object. As in Go, a field that is absent reads as empty, zero or false. */
public final class Json {
    static final JsonMapper MAPPER = new JsonMapper();

    private final JsonNode node;

    Json(JsonNode node) {
        this.node = node;
    }

    public static Json parse(String text) {
        return new Json(MAPPER.readTree(text));
    }

    /** Wraps maps, lists, strings, numbers and booleans. */
    public static Json of(Object value) {
        return new Json(MAPPER.valueToTree(value));
    }

    public Json get(String field) {
        return new Json(node.path(field));
    }

    public boolean isPresent() {
        return !node.isMissingNode() && !node.isNull();
    }

    public String text() {
        return node.isString() ? node.stringValue() : "";
    }

    public String text(String field) {
        return get(field).text();
    }

    public long number(String field) {
        return node.path(field).longValue(0);
    }

    public boolean flag(String field, boolean ifAbsent) {
        return node.path(field).booleanValue(ifAbsent);
    }

    public List<Json> list(String field) {
        return list(field, item -> item);
    }

    public <T> List<T> list(String field, Function<Json, T> read) {
        var items = new ArrayList<T>();
        node.path(field).forEach(item -> items.add(read.apply(new Json(item))));
        return List.copyOf(items);
    }

    public List<String> texts(String field) {
        return list(field, Json::text);
    }

    public Map<String, String> textMap(String field) {
        return textMap(field, _ -> true);
    }

    /** The strings are interned, because thousands of objects repeat the same labels. */
    public Map<String, String> textMap(String field, Predicate<String> wantedKey) {
        var entries = new HashMap<String, String>();
        for (var entry : node.path(field).properties()) {
            if (wantedKey.test(entry.getKey())) {
                entries.put(
                        entry.getKey().intern(),
                        new Json(entry.getValue()).text().intern());
            }
        }
        return Map.copyOf(entries);
    }

    public Json metadata() {
        return get("metadata");
    }

    /** The same content as maps and lists, to be sent back unchanged as part of a write. */
    public Object plain() {
        return MAPPER.treeToValue(node, Object.class);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Json that && node.equals(that.node);
    }

    @Override
    public int hashCode() {
        return node.hashCode();
    }

    @Override
    public String toString() {
        return node.toString();
    }
}
