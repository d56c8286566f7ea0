package dev.foghorn.lab.probe;

/**
 * What a {@link Backend} answers.
 *
 * @param server the host of the endpoint
 * @param node the node that the traffic entered the cluster by
 */
public record Page(String server, String node) {
    private static final String GREETING = "Hello from ";
    private static final String BY_WAY_OF = ", by way of ";

    static Page parse(String text) {
        String[] names = text.strip().substring(GREETING.length()).split(BY_WAY_OF, 2);
        return new Page(names[0], names[1]);
    }

    @Override
    public String toString() {
        return GREETING + server + BY_WAY_OF + node;
    }
}
