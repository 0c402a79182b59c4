import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { type ParsedMail, simpleParser } from 'mailparser';
import { SMTPServer } from 'smtp-server';
import { eventually } from './programs';

/** A mail server on loopback that keeps what it is sent. */
export async function startSmtpSink(port = 0) {
  const received: { recipients: string[]; mail: ParsedMail }[] = [];
  const server = new SMTPServer({
    disabledCommands: ['AUTH', 'STARTTLS'],
    disableReverseLookup: true,
    closeTimeout: 100,
    onData(stream, { envelope }, done) {
      const recipients = envelope.rcptTo.map(({ address }) => address);
      simpleParser(stream).then((mail) => (received.push({ recipients, mail }), done()), done);
    },
  }).on('error', () => undefined);
  await once(server.listen(port, '127.0.0.1'), 'listening');
  const sentTo = (address: string) =>
    received.filter(({ recipients }) => recipients.includes(address)).map(({ mail }) => mail);
  return {
    url: `smtp://127.0.0.1:${(server.server.address() as AddressInfo).port}`,
    sentTo,
    /** Waits for a mail to this address whose subject matches, and returns the newest. */
    waitFor: (address: string, subject = /./) =>
      eventually(() => {
        const mail = sentTo(address).findLast((mail) => subject.test(mail.subject ?? ''));
        if (!mail) throw new Error(`No mail like ${subject} has reached ${address}.`);
        return mail;
      }),
    stop: () => new Promise<void>((resolve) => server.close(resolve)),
  };
}

export type SmtpSink = Awaited<ReturnType<typeof startSmtpSink>>;

export const linkIn = (mail: ParsedMail) => /^https?:\/\/\S+$/m.exec(mail.text ?? '')![0];
