// The entry point of the bundle: `node server.js --stdio`.
import { createConnection } from 'vscode-languageserver/node';
import { serve } from './serve';

serve(createConnection());
