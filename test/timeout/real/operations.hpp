// Each of these sets up a real operation in a trial, scripts its peer, and starts it.
#pragma once

#include "timeout/real/trial.hpp"

namespace tickwheel::test::operations {

/// More than a trial can move. Only the pages that it touches cost anything.
asio::mutable_buffer endless_buffer();

void read_some(trial& t);
void read(trial& t);
void read_until(trial& t);
void write(trial& t);
void connect(trial& t);
void resolve(trial& t);
void channel_receive(trial& t);
void group(trial& t);
void ranged_group(trial& t);
void spawned_reads(trial& t);

void http_read(trial& t);
void http_write(trial& t);

void websocket_handshake(trial& t);
void websocket_accept(trial& t);
void websocket_read(trial& t);
void websocket_write(trial& t);
void websocket_close(trial& t);     ///< The peer does not answer the close frame.
void websocket_lingering(trial& t); ///< It does, and keeps the connection open.

void tls_handshake(trial& t);
void tls_shutdown(trial& t);

} // namespace tickwheel::test::operations
