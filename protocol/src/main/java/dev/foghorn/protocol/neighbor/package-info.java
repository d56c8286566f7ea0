/**
 * ARP (RFC 826, RFC 5227) and Neighbor Discovery (RFC 4861) as one small vocabulary: a question, an answer and an
 * announcement. The codecs work on whole Ethernet frames, because a stand-in answers for one MAC from another.
 */
@NullMarked
package dev.foghorn.protocol.neighbor;

import org.jspecify.annotations.NullMarked;
